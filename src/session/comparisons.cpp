#include <tuple>
#include <utility>

#include "analysis/comparison/comparison.h"
#include "analysis/comparison/plan.h"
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
  return compare(workloads, query, criteria, {});
}

Comparison Session::compare_kernels(Both<size_t> workloads, Both<size_t> kernels,
                                    Query query) const {
  const Both<std::string> pair{std::to_string(kernels.before), std::to_string(kernels.after)};
  query.selection.kernels.clear();
  return compare(workloads, query, {.pairs = {pair}}, {{pair.before}, {pair.after}});
}

/// Only `kernels` are analysed, unless there are none.
Comparison Session::compare(Both<size_t> workloads, const Query& query, const Criteria& criteria,
                            const Both<std::vector<std::string>>& kernels) const {
  const analysis::ComparisonPlan plan(query, criteria, catalog());
  const auto side = [&](size_t workload, Query own, const std::vector<std::string>& only) {
    own.selection.kernels = only;
    return shared(report(workload, own));
  };
  const auto before = side(workloads.before, plan.query_before(), kernels.before);
  const auto after = side(workloads.after, plan.query_after(*before), kernels.after);
  return analysis::compare({before, after}, plan.request(*before));
}

std::vector<Comparison> Session::compare_with_first(const Query& query) const {
  const analysis::ComparisonPlan plan(query, kSideBySide, catalog());
  std::vector<WorkloadReport> of_first = analyze(0, 1, plan.query_before());
  const auto before = shared(std::move(of_first.front()));
  // Raw files can hold more workloads, and those must answer the other query.
  const size_t again = of_first.size() > 1 ? 1 : 0;
  std::vector<WorkloadReport> others =
      analyze(1 - again, size() - 1 + again, plan.query_after(*before));
  const analysis::ComparisonRequest request = plan.request(*before);
  std::vector<Comparison> comparisons;
  for (WorkloadReport& after : std::span(others).subspan(again)) {
    comparisons.push_back(analysis::compare({before, shared(std::move(after))}, request));
  }
  return comparisons;
}

}  // namespace ridge::session
