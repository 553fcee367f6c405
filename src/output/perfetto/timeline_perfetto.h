#pragma once

#include <span>

#include "base/io/file.h"
#include "model/recording.h"
#include "report/report.h"

namespace ridge::output {

/// This writes the timeline for Perfetto's viewer, or without one the dispatches that have times.
/// Each dispatch of a kernel in the report carries that kernel's verdict and metrics. Every
/// dispatch carries its own values of the report's counters. `launches` has the checked one of each
/// shape.
void write_perfetto(const Recording& recording, std::span<const Launch> launches,
                    const WorkloadReport& report, File& out);

}  // namespace ridge::output
