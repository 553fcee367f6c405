#pragma once

#include "analysis/checks/device_check.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// Applies the rules of data/timeline.yaml to one GPU of a trace that holds this share of the
/// launches.
TimelineVerdict classify(const GpuTimeline& gpu, double recorded_percent,
                         const CheckedDevice& device);

}  // namespace ridge::analysis
