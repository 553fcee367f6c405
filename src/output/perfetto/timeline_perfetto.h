#pragma once

#include "base/file.h"
#include "model/recording.h"
#include "report/report.h"

namespace ridge {

/// Writes the timeline, which the recording must have, for Perfetto's viewer. Each dispatch of a
/// kernel in the report carries that kernel's verdict and the values of its metrics.
void write_perfetto(const Recording& recording, const WorkloadReport& report, File& out);

}  // namespace ridge
