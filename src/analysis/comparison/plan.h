#pragma once

#include "analysis/comparison/request.h"
#include "analysis/metrics/selection.h"
#include "catalog/catalog.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// A ComparisonPlan says what to ask of two workloads to compare them. The first is analysed first,
/// because the ids that the user typed mean what they do on its chip. The catalog must outlive it.
class ComparisonPlan {
 public:
  /// `asked` has the user's filters and tables. Throws a UsageError for a malformed hypothesis.
  ComparisonPlan(Query asked, const Criteria& criteria, const Catalog& catalog);

  Query query_before() const;
  Query query_after(const DeviceReport& before) const;
  ComparisonRequest request(const WorkloadReport& before) const;

 private:
  /// Gives what the user's choice of tables means on this chip.
  SelectedMetrics named_on(const DeviceReport& before) const;
  Query with_own_needs(Query query, bool is_before) const;

  Query asked_;
  ComparisonRequest request_;
  const Catalog& catalog_;
};

/// A plan's queries may leave the smallest shapes unmeasured. This says whether they must be
/// measured after all, because their counters would show how much work they did.
bool needs_every_shape(const WorkloadReport& report);

}  // namespace ridge::analysis
