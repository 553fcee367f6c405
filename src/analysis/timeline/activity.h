#pragma once

#include "analysis/timeline/operations.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// This measures how busy one GPU was. It sets the active span, counted from `origin`, the busy
/// times, overlaps and bins, the streams, the copies and the launch delays.
void measure_activity(const GpuOperations& operations, int64_t origin, GpuTimeline& report);

}  // namespace ridge::analysis
