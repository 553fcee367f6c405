#pragma once

#include "analysis/device_check.h"
#include "report/timeline.h"

namespace ridge {

/// Applies the rules of data/timeline.yaml to one GPU.
TimelineVerdict classify(const GpuTimeline& gpu, const CheckedDevice& device);

}  // namespace ridge
