#pragma once

#include <string>

#include "output/text/options.h"
#include "report/report.h"

namespace ridge::output {

/// The first screen lists at most this many kernels, unless the user asks for more.
inline constexpr size_t kKernelsOnFirstScreen = 8;

/// Shows the kernels by time, and the longest one's verdict and next steps. The report must have
/// verdicts. It takes at most 45 lines of 100 columns, unless more kernels were asked for.
std::string first_screen_text(const WorkloadReport& workload, const TextOptions& options);

}  // namespace ridge::output
