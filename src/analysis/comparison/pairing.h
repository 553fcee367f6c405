#pragma once

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge {

/// Sets the comparison's pairs, so far without times or metrics, and its unmatched kernels. Each
/// entry of its workloads must be one launch shape. Throws a UsageError for a selector that selects
/// nothing, or several kernels where it must name one.
void pair_kernels(const ComparisonRequest& request, Comparison& comparison);

}  // namespace ridge
