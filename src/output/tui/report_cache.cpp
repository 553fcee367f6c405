#include "output/tui/report_cache.h"

#include <algorithm>
#include <chrono>
#include <iterator>

namespace ridge::output {
namespace {

constexpr std::chrono::milliseconds kNoticeableWait(200);

auto in_background(auto task) { return std::async(std::launch::async, std::move(task)); }

std::vector<KernelPair> pairs_with(const KernelReport& entry, const Comparison& all) {
  std::vector<KernelPair> pairs;
  std::ranges::copy_if(all.pairs, std::back_inserter(pairs), [&](const KernelPair& pair) {
    return is_part_of_entry(pair.kernel.after->id, entry.id);
  });
  return pairs;
}

}  // namespace

Focus Focus::on_next_workload(size_t workloads) const {
  const size_t next = (workload + 1) % workloads;
  return {.workload = next,
          .baseline = baseline == next ? workload : baseline,
          .normalization = normalization};
}

ReportCache::ReportCache(session::Session session, Query start)
    : session_(std::move(session)), start_(std::move(start)) {
  for (size_t i = 0; i < session_.size(); ++i) names_.push_back(session_.outline(i, start_).name);
}

Focus ReportCache::first_focus() const {
  const auto* normalization =
      std::ranges::find(kNormalizations, start_.metrics.normalization.name, &Normalization::name);
  Focus focus{.normalization = static_cast<size_t>(normalization - kNormalizations.data())};
  if (workload_count() > 1) {
    focus.baseline = 0;
    focus.workload = 1;
  }
  return focus;
}

decltype(auto) ReportCache::await(auto&& future) const {
  if (future.wait_for(kNoticeableWait) == std::future_status::timeout) on_long_wait();
  return future.get();
}

Query ReportCache::query_for(const Focus& focus, const std::string& block) const {
  Query query = start_;
  if (!block.empty()) query.metrics = query.metrics.only({block});
  query.metrics.normalization = kNormalizations.at(focus.normalization);
  return query;
}

const std::shared_future<WorkloadReport>& ReportCache::start_listing(size_t workload) {
  auto& listing = listings_[workload];
  if (listing.valid()) return listing;
  return listing = in_background([=, this] { return session_.overview(workload, start_); });
}

const std::shared_future<Comparison>& ReportCache::start_comparison(const Focus& focus) {
  const Both<size_t> sides{focus.baseline.value(), focus.workload};
  auto& compared = comparisons_[{sides.before, sides.after}];
  if (compared.valid()) return compared;
  return compared = in_background([=, this] {
           const Query query{start_.selection, start_.metrics.only({})};
           return session_.compare(sides, query, session::kSideBySide);
         });
}

void ReportCache::prepare(const Focus& focus) {
  start_listing(focus.workload);
  if (focus.baseline) start_comparison(focus);
}

const WorkloadReport& ReportCache::listing(size_t workload) {
  return await(start_listing(workload));
}

size_t ReportCache::entry_count(size_t workload) {
  const std::vector<KernelReport>& entries = listing(workload).kernels;
  return std::ranges::partition_point(entries, &KernelReport::is_measured) - entries.begin();
}

const KernelReport& ReportCache::entry(const Focus& focus) {
  return listing(focus.workload).kernels.at(focus.entry);
}

const WorkloadReport& ReportCache::measured(const Focus& focus, const std::string& block) {
  if (!measured_ || measured_->focus != focus || measured_->block != block) {
    const std::string& id = entry(focus).id;
    const auto measure = [&] {
      return session_.measure(focus.workload, id, query_for(focus, block));
    };
    measured_ = {focus, block, await(in_background(measure))};
  }
  return measured_->report;
}

Explanation ReportCache::explain(const Focus& focus, const std::string& key) {
  const Query query{start_.selection.of_entry(entry(focus).id)};
  return await(in_background([&] { return session_.explain(focus.workload, key, query); }));
}

const Comparison& ReportCache::comparison(const Focus& focus) {
  return await(start_comparison(focus));
}

std::vector<KernelPair> ReportCache::pairs_of_entry(const Focus& focus) {
  return pairs_with(entry(focus), comparison(focus));
}

const std::vector<KernelPair>& ReportCache::measured_pairs(const Focus& focus) {
  if (measured_pairs_ && measured_pairs_->focus == focus) return measured_pairs_->comparison.pairs;
  Comparison own;
  if (const std::vector<KernelPair> pairs = pairs_of_entry(focus); !pairs.empty()) {
    const Both<const KernelReport*> kernel = pairs.front().kernel;
    own = await(in_background([&] {
      return session_.compare_kernels({*focus.baseline, focus.workload},
                                      {kernel.before->index, kernel.after->index},
                                      query_for(focus, ""));
    }));
    own.pairs = pairs_with(entry(focus), own);
  }
  return measured_pairs_.emplace(MeasuredPairs{focus, std::move(own)}).comparison.pairs;
}

}  // namespace ridge::output
