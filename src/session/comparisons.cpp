#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "analysis/comparison/comparison.h"
#include "analysis/comparison/plan.h"
#include "analysis/comparison/run_table.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "session/session.h"

namespace ridge::session {
namespace {

std::shared_ptr<const WorkloadReport> shared(WorkloadReport report) {
  return std::make_shared<const WorkloadReport>(std::move(report));
}

}  // namespace

void validate(const Criteria& criteria) {
  std::ignore =
      mapped(criteria.hypotheses, [](const auto& text) { return analysis::Expectation(text); });
}

Comparison Session::compare(Both<size_t> workloads, const Query& query,
                            const Criteria& criteria) const {
  return compare(measure_to_compare(workloads, query, criteria), query, criteria);
}

WorkloadPair Session::measure_to_compare(Both<size_t> workloads, const Query& query,
                                         const Criteria& criteria) const {
  return measure_each(std::array{workloads.before, workloads.after}, query, criteria).front();
}

Comparison Session::compare(const WorkloadPair& measured, const Query& query,
                            const Criteria& criteria) const {
  const analysis::ComparisonPlan plan(query, criteria, catalog());
  return analysis::compare(measured, plan.request(*measured.before));
}

RunTable Session::compare_runs(std::span<const size_t> workloads, const Query& query,
                               const Criteria& criteria) const {
  return analysis::tabulate_runs(
      mapped(measure_each(workloads, query, criteria),
             [&](const WorkloadPair& measured) { return compare(measured, query, criteria); }));
}

Comparison Session::compare_kernels(Both<size_t> workloads, Both<size_t> kernels,
                                    Query query) const {
  const Both<std::string> pair{std::to_string(kernels.before), std::to_string(kernels.after)};
  query.selection.kernels.clear();
  const Criteria criteria{.pairs = {pair}};
  const std::vector<WorkloadPair> measured =
      measure_each(std::array{workloads.before, workloads.after}, query, criteria,
                   {{pair.before}, {pair.after}});
  return compare(measured.front(), query, criteria);
}

std::vector<WorkloadReport> Session::analyze_to_compare(size_t first, size_t count,
                                                        Query query) const {
  std::vector<WorkloadReport> reports = analyze(first, count, query);
  if (std::ranges::none_of(reports, analysis::needs_every_shape)) return reports;
  reports.clear();
  query.selection.top = kNoLimit;
  return analyze(first, count, query);
}

/// Gives the first workload with each later one. Only `kernels` are analysed, unless there are
/// none.
std::vector<WorkloadPair> Session::measure_each(
    std::span<const size_t> workloads, const Query& query, const Criteria& criteria,
    const Both<std::vector<std::string>>& kernels) const {
  const analysis::ComparisonPlan plan(query, criteria, catalog());
  std::vector<std::shared_ptr<const WorkloadReport>> runs(workloads.size());
  const auto analyze_run = [&](size_t i, Query own) {
    own.selection.kernels = i == 0 ? kernels.before : kernels.after;
    runs[i] = shared(sole(workloads[i], analyze_to_compare(workloads[i], 1, own)));
  };
  if (workloads_.at(workloads.front()).ranks.empty()) {
    // Files are read one workload at a time, which bounds the memory.
    analyze_run(0, plan.query_before());
    for (size_t i = 1; i < runs.size(); ++i) analyze_run(i, plan.query_after(runs[0]->device));
  } else {
    const Query after = plan.query_after(gpu(workloads.front()).device);
    parallel_for(runs.size(),
                 [&](size_t i) { analyze_run(i, i == 0 ? plan.query_before() : after); });
  }
  return mapped(std::span(runs).subspan(1),
                [&](const auto& after) { return WorkloadPair{runs[0], after}; });
}

std::vector<Comparison> Session::compare_with_first(const Query& query) const {
  const analysis::ComparisonPlan plan(query, kSideBySide, catalog());
  std::vector<WorkloadReport> of_first = analyze_to_compare(0, 1, plan.query_before());
  const auto before = shared(std::move(of_first.front()));
  // Raw files can hold more workloads, and those must answer the other query.
  const size_t again = of_first.size() > 1 ? 1 : 0;
  std::vector<WorkloadReport> others =
      analyze_to_compare(1 - again, size() - 1 + again, plan.query_after(before->device));
  const analysis::ComparisonRequest request = plan.request(*before);
  std::vector<Comparison> comparisons;
  for (WorkloadReport& after : std::span(others).subspan(again)) {
    comparisons.push_back(analysis::compare({before, shared(std::move(after))}, request));
  }
  return comparisons;
}

}  // namespace ridge::session
