#pragma once

#include "catalog/chip.h"
#include "collect/collector.h"

namespace ridge {

/// The counters behind these metrics: one group for each, with its peak.
RunPlan plan_metrics(const Chip& chip, const std::vector<const Metric*>& metrics);

}  // namespace ridge
