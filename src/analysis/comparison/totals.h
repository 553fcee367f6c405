#pragma once

// These functions add up the times of two runs by shape, by kernel, by GPU and in all.

#include "analysis/comparison/request.h"
#include "analysis/comparison/steps.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// Says whether each GPU of one run has a counterpart in the other. Their numbers need not be the
/// same, since a job gets whichever GPUs are free.
bool have_same_gpus(const WorkloadPair& workload);

/// Sets all that a comparison says of time and work: for each pair, kernel and GPU, and for the
/// whole run. Its kernels must be paired. If the data `is_doubtful`, no outcome rests on how many
/// dispatches there are.
void add_totals(const ComparisonRequest& request, const Steps& steps, bool is_doubtful,
                Comparison& comparison);

}  // namespace ridge::analysis
