#pragma once

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// This compares two reports that answer the queries of a ComparisonPlan.
Comparison compare(const WorkloadPair& workload, const ComparisonRequest& request);

}  // namespace ridge::analysis
