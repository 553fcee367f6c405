#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// The gate decides whether the run after takes over `percent` longer. The whole run and each
/// chosen kernel must surely be within that limit. A GPU must not measure beyond it, and any other
/// kernel that matters must not surely be beyond it.
std::vector<Reason> decide_on_gate(const Comparison& comparison, double percent);

/// The time of the kernels is not all of a program's time: they may overlap, and have gaps between
/// them. Where two timelines contradict the gate's reasons, this makes those inconclusive or adds
/// one that is. `bound` is the least speed-up that passes.
void check_against_timelines(const Comparison& comparison, double bound,
                             std::vector<Reason>& reasons);

}  // namespace ridge::analysis
