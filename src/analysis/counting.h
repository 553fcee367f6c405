#pragma once

#include <map>

#include "analysis/metrics/counter_index.h"
#include "analysis/metrics/slice.h"
#include "report/counting.h"

namespace ridge::analysis {

/// This adds to each entry of the slice how its dispatches in this recording were counted.
void survey_counting(const Slice& slice, const CounterIndex& counters,
                     std::map<size_t, Counting>& by_entry);

}  // namespace ridge::analysis
