#include "output/tui/inquiry.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "analysis/explain.h"
#include "base/error.h"

namespace ridge {
namespace {

/// Each has a verdict and a line, and --group-by dispatch can give millions.
constexpr size_t kMostEntries = 5000;
constexpr std::chrono::milliseconds kNoticeableWait(200);

auto in_background(auto task) { return std::async(std::launch::async, std::move(task)); }

}  // namespace

Focus Focus::on_next_workload(size_t workloads) const {
  const size_t next = (workload + 1) % workloads;
  return {.workload = next,
          .baseline = baseline == next ? workload : baseline,
          .normalization = normalization};
}

Inquiry::Inquiry(const LoadedWorkloads& workloads, const Catalog& catalog, Query start)
    : workloads_(workloads), catalog_(catalog), start_(std::move(start)) {
  // Choosing roofs adds their block, which is no choice of tables.
  std::erase(start_.blocks, "roof");
  start_.every_block = start_.every_block || start_.blocks.empty();
  if (start_.measured_entries == kNoLimit) start_.measured_entries = kMostEntries;

  Query trial = start_;
  trial.measured_entries = 0;
  for (size_t i = 0; i < workloads.size(); ++i) {
    names_.push_back(workloads.analyze(i, trial).name);
  }
}

Focus Inquiry::first_focus() const {
  const auto* normalization =
      std::ranges::find(kNormalizations, start_.normalization.name, &Normalization::name);
  Focus focus{.normalization = static_cast<size_t>(normalization - kNormalizations.data())};
  if (workload_count() > 1) {
    focus.baseline = 0;
    focus.workload = 1;
  }
  return focus;
}

decltype(auto) Inquiry::await(auto&& future) const {
  if (future.wait_for(kNoticeableWait) == std::future_status::timeout) on_long_wait();
  return future.get();
}

Query Inquiry::without_tables() const {
  Query query = start_;
  query.blocks.clear();
  query.every_block = false;
  return query;
}

Query Inquiry::query_for(const Focus& focus, const std::string& block) const {
  Query query = block.empty() ? start_ : without_tables();
  if (!block.empty()) query.blocks = {block};
  query.normalization = kNormalizations.at(focus.normalization);
  return query;
}

const std::shared_future<WorkloadReport>& Inquiry::start_listing(size_t workload) {
  auto& listing = listings_[workload];
  if (listing.valid()) return listing;
  Query query = without_tables();
  query.with_verdict = true;
  return listing = in_background(
             [&all = workloads_, workload, query] { return all.analyze(workload, query); });
}

const std::shared_future<Inquiry::Compared>& Inquiry::start_comparison(const Focus& focus) {
  const Both<size_t> sides{focus.baseline.value(), focus.workload};
  auto& compared = comparisons_[{sides.before, sides.after}];
  if (compared.valid()) return compared;
  return compared = in_background([&all = workloads_, sides, query = without_tables()] {
           return all.compare(sides, query);
         });
}

void Inquiry::prepare(const Focus& focus) {
  start_listing(focus.workload);
  if (focus.baseline) start_comparison(focus);
}

const WorkloadReport& Inquiry::listing(size_t workload) { return await(start_listing(workload)); }

size_t Inquiry::entry_count(size_t workload) {
  return std::min(listing(workload).kernels.size(), start_.measured_entries);
}

const KernelReport& Inquiry::entry(const Focus& focus) {
  return listing(focus.workload).kernels.at(focus.entry);
}

/// `part` is of the same workload, grouped as `entry` is or more finely.
bool Inquiry::is_part_of(const KernelReport& part, const KernelReport& entry) const {
  const Grouping& by = start_.group_by;
  return part.index == entry.index && part.dispatch_id == entry.dispatch_id &&
         part.gpu == entry.gpu && part.rank == entry.rank &&
         (!by.marker || part.marker == entry.marker) &&
         (!by.shape || part.shapes.front().launch == entry.shapes.front().launch);
}

WorkloadReport Inquiry::measure(const Focus& focus, Query query) {
  const KernelReport& wanted = entry(focus);
  query.kernels = {std::to_string(wanted.index)};
  query.measured_entries = kNoLimit;
  if (wanted.dispatch_id) query.dispatches = {{*wanted.dispatch_id, *wanted.dispatch_id}};
  WorkloadReport report =
      await(in_background([&] { return workloads_.analyze(focus.workload, query); }));
  std::erase_if(report.kernels, [&](const KernelReport& one) { return !is_part_of(one, wanted); });
  return report;
}

const WorkloadReport& Inquiry::measured(const Focus& focus, const std::string& block) {
  if (!measured_ || measured_->focus != focus || measured_->block != block) {
    measured_ = {focus, block, measure(focus, query_for(focus, block))};
  }
  return measured_->report;
}

Explanation Inquiry::explain(const Focus& focus, const std::string& key) {
  const Chip* chip = &catalog_.chip(listing(focus.workload).device.arch);
  if (chip->find_metric(key) == nullptr) {
    throw UsageError("{} is not a metric of {}, so it has no formula", key, chip->arch());
  }
  Query query = without_tables();
  query.blocks = {key};
  query.normalization = kNormalizations.front();
  query.with_inputs = true;
  Explanation explanation = explain_metric(key, {&chip, 1});
  add_evaluations(measure(focus, query), explanation);
  return explanation;
}

const Comparison& Inquiry::comparison(const Focus& focus) {
  return await(start_comparison(focus))->comparison;
}

std::vector<KernelPair> Inquiry::pairs_with(const KernelReport& entry,
                                            const Comparison& all) const {
  std::vector<KernelPair> pairs;
  std::ranges::copy_if(all.pairs, std::back_inserter(pairs), [&](const KernelPair& pair) {
    return is_part_of(*pair.kernel.after, entry);
  });
  return pairs;
}

std::vector<KernelPair> Inquiry::pairs_of_entry(const Focus& focus) {
  return pairs_with(entry(focus), comparison(focus));
}

const std::vector<KernelPair>& Inquiry::measured_pairs(const Focus& focus) {
  if (measured_pairs_ && measured_pairs_->focus == focus) return measured_pairs_->pairs;
  MeasuredPairs result{focus};
  if (const std::vector<KernelPair> pairs = pairs_of_entry(focus); !pairs.empty()) {
    const Both<const KernelReport*> kernel = pairs.front().kernel;
    result.compared = await(in_background([&] {
      return workloads_.compare({*focus.baseline, focus.workload},
                                {kernel.before->index, kernel.after->index}, query_for(focus, ""));
    }));
    result.pairs = pairs_with(entry(focus), result.compared->comparison);
  }
  return measured_pairs_.emplace(std::move(result)).pairs;
}

}  // namespace ridge
