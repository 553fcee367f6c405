#pragma once

#include "catalog/chip.h"
#include "collect/collector.h"

namespace ridge {

/// The counters behind every row of the chip's blocks: one group for each metric, with its peak.
RunPlan plan_all_blocks(const Chip& chip);

}  // namespace ridge
