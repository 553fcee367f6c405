#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// Rules on whether the run after takes over `percent` longer. The whole run and each chosen kernel
/// must surely be within that limit. A GPU must not measure beyond it, and any other kernel that
/// matters must not surely be beyond it.
std::vector<Reason> decide_on_gate(const Comparison& comparison, double percent);

}  // namespace ridge::analysis
