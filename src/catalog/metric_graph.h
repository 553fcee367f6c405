#pragma once

#include "catalog/chip.h"

namespace ridge::inline catalog {

/// This follows the references between metrics to set `supported` and `per_channel`. It throws an
/// InputError for an unknown name, a cycle, or a formula that expands beyond reason.
void link_metrics(std::deque<Metric>& metrics, const StringMap<Metric*>& by_key);

}  // namespace ridge::inline catalog
