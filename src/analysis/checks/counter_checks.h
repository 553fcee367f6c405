#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "analysis/checks/device_check.h"
#include "analysis/metrics/counter_index.h"
#include "analysis/metrics/slice.h"
#include "model/note.h"

namespace ridge::analysis {

/// Faults of a recording's counters that would spoil a number without making it impossible.
Notes check_counters(const Recording& recording, const CounterIndex& counters,
                     const CheckedDevice& device);

/// The widest gap between two passes that measured the same thing on the same dispatches.
struct Disagreement {
  double ratio = 1;
  /// A counter, or "time".
  std::string what;
};

/// Raises each entry's disagreement to what this slice shows.
void compare_passes(const Slice& slice, const CounterIndex& counters, const Chip& chip,
                    std::map<size_t, Disagreement>& by_entry);

}  // namespace ridge::analysis
