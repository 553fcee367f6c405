#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "analysis/checks/device_check.h"
#include "analysis/metrics/counter_index.h"
#include "analysis/metrics/slice.h"
#include "import/read_options.h"
#include "model/note.h"

namespace ridge::analysis {

/// This finds faults of a recording's counters that would spoil a number but leave it possible.
Notes check_counters(const Recording& recording, const CounterIndex& counters,
                     const CheckedDevice& device, const import::CounterFilter& is_needed);

/// A Disagreement is the widest gap between two passes that measured the same dispatches alike.
struct Disagreement {
  double ratio = 1;
  /// This names a counter, or is "time".
  std::string what;
};

/// Raises each entry's disagreement to what this slice shows.
void compare_passes(const Slice& slice, const CounterIndex& counters, const Chip& chip,
                    std::map<size_t, Disagreement>& by_entry);

}  // namespace ridge::analysis
