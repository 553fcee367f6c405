#pragma once

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge {

/// The one function that every output of a comparison draws from. The reports must answer the
/// queries of a ComparisonPlan, and outlive the result.
Comparison compare(const WorkloadReport& before, const WorkloadReport& after,
                   const ComparisonRequest& request);

}  // namespace ridge
