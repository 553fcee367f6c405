#pragma once

#include <string>

#include "report/verdict.h"

namespace ridge {

/// A bound above this says only that something else will become the limit first.
inline constexpr double kUsefulBound = 20;

/// "1.25x", rounded up, since it is an upper bound.
std::string bound_text(double speedup);

/// "Gain: at most 1.25x for this kernel and the run."
std::string gain_text(const Finding& finding);

}  // namespace ridge
