#pragma once

#include "analysis/checks/device_check.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// This says whether the kernels or the host limit one GPU, by the rules of data/timeline.yaml. The
/// trace holds `recorded_percent` of the dispatches.
TimelineVerdict classify(const GpuTimeline& gpu, double recorded_percent,
                         const CheckedDevice& device);

}  // namespace ridge::analysis
