#pragma once

#include "base/file.h"
#include "model/recording.h"
#include "report/report.h"

namespace ridge {

/// Writes the timeline for Perfetto's viewer, or without one the dispatches that have times. Each
/// dispatch of a kernel in the report carries that kernel's verdict and metrics. Every dispatch
/// carries its own values of the report's counters.
void write_perfetto(const Recording& recording, const WorkloadReport& report, File& out);

}  // namespace ridge
