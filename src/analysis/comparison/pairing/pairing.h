#pragma once

// Pairing finds, for each kernel of one run, its counterpart in the other.

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// Says whether it takes so little of both runs' time that the gate need not judge it by itself.
bool is_too_small(const KernelPair& pair);

bool is_one_workload(const WorkloadPair& workload);

/// Sets the comparison's pairs, so far without times or metrics, and its unmatched kernels. Each
/// entry of its workloads must be one shape. Throws a UsageError for a selector that selects
/// nothing, or several kernels where it must name one.
void pair_kernels(const ComparisonRequest& request, Comparison& comparison);

}  // namespace ridge::analysis
