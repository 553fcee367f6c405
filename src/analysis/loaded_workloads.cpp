#include "analysis/loaded_workloads.h"

#include <set>
#include <span>
#include <utility>

#include "analysis/analysis.h"
#include "analysis/anonymize.h"
#include "analysis/comparison/comparison.h"
#include "analysis/redaction.h"
#include "analysis/validations.h"
#include "base/error.h"

namespace ridge {

LoadedWorkloads::LoadedWorkloads(const std::vector<Job>& jobs, const Catalog& catalog,
                                 const Options& options)
    : catalog_(catalog), anonymous_(options.anonymous) {
  for (const Job& job : jobs) {
    try {
      load(job, options.show_progress);
    } catch (const Error& error) {
      if (jobs.size() == 1) throw;
      throw Error(error.status(), fmt::format("in {}: {}", job.path.native(), error.what()));
    }
  }
  if (workloads_.empty()) throw InputError("{} holds no dispatches", jobs.front().path.native());
}

void LoadedWorkloads::load(const Job& job, const ShowJobProgress& show_progress) {
  const auto every_counter = [](const Device& device) { return ReadOptions().filter_for(device); };
  std::vector<Recording> ranks;
  const auto keep = [&](Recording&& recording, bool is_last) {
    ranks.push_back(std::move(recording));
    if (!is_last) return;
    workloads_.push_back({workload_name(job, ranks.back()), job.path, std::exchange(ranks, {})});
  };
  read_job(job, {.every_block = true}, every_counter, show_progress, keep, [&] { ranks.clear(); });
}

std::vector<int64_t> LoadedWorkloads::gpus(size_t workload) const {
  std::set<int64_t> ids;
  for (const Recording& recording : workloads_.at(workload).ranks) {
    for (size_t i = 0; i < recording.shapes.size(); ++i) ids.insert(recording.shapes[i].gpu);
  }
  return {ids.begin(), ids.end()};
}

WorkloadReport LoadedWorkloads::analyze(size_t workload, const Query& query) const try {
  const auto& [name, path, ranks] = workloads_.at(workload);
  Analysis analysis(ranks.front().device, query, catalog_);
  for (const Recording& rank : std::span(ranks).first(ranks.size() - 1)) analysis.add(rank);
  WorkloadReport report = std::move(analysis).finish(ranks.back());
  report.name = name;
  report.path = path;
  add_validations(report);
  if (anonymous_) anonymize(report, workload + 1);
  return report;
} catch (const UsageError& error) {
  if (!anonymous_) throw;
  // A page shows the refusal, which lists the kernels that there are.
  throw UsageError("{}", Redaction().apply(error.what(), Redaction::Author::kUser));
}

std::unique_ptr<const ComparedWorkloads> LoadedWorkloads::compare(Both<size_t> workloads,
                                                                  const Query& asked) const {
  return carry_out(ComparisonPlan(asked, {.pair_sole_kernels = true}, catalog_), workloads, {});
}

std::unique_ptr<const ComparedWorkloads> LoadedWorkloads::compare(Both<size_t> workloads,
                                                                  Both<size_t> kernels,
                                                                  Query asked) const {
  const Both<std::string> pair{std::to_string(kernels.before), std::to_string(kernels.after)};
  asked.kernels.clear();
  const ComparisonPlan plan(std::move(asked), {.pairs = {pair}}, catalog_);
  return carry_out(plan, workloads, {{pair.before}, {pair.after}});
}

std::unique_ptr<const ComparedWorkloads> LoadedWorkloads::carry_out(
    const ComparisonPlan& plan, Both<size_t> workloads,
    const Both<std::vector<std::string>>& kernels) const {
  const auto analyze_only = [&](size_t workload, Query query, std::vector<std::string> selectors) {
    query.kernels = std::move(selectors);
    return analyze(workload, query);
  };
  auto result = std::make_unique<ComparedWorkloads>();
  auto& [before, after] = result->reports;
  before = analyze_only(workloads.before, plan.query_before(), kernels.before);
  after = analyze_only(workloads.after, plan.query_after(before), kernels.after);
  result->comparison = ridge::compare(before, after, plan.request(before));
  return result;
}

}  // namespace ridge
