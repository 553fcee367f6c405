#pragma once

#include <string>

#include "output/text/options.h"
#include "report/report.h"

namespace ridge::output {

/// The most kernels that the first screen lists unless the user asks for more.
inline constexpr size_t kKernelsOnFirstScreen = 8;

/// The kernels by time with their limits, and the longest one's verdict and next steps. Needs a
/// report with verdicts. Takes at most 45 lines of 100 columns, unless more kernels were asked for.
std::string first_screen_text(const WorkloadReport& workload, const TextOptions& options);

}  // namespace ridge::output
