#pragma once

#include <span>

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge {

/// Whether these entries of one run take so little of its time that the gate need not judge them by
/// themselves.
bool is_too_small(std::span<const KernelReport* const> entries);

bool is_one_workload(const Both<const WorkloadReport*>& workload);

/// Sets the comparison's pairs, so far without times or metrics, and its unmatched kernels. Each
/// entry of its workloads must be one launch shape. Throws a UsageError for a selector that selects
/// nothing, or several kernels where it must name one.
void pair_kernels(const ComparisonRequest& request, Comparison& comparison);

}  // namespace ridge
