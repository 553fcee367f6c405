#pragma once

#include <cstdint>
#include <string>

#include "catalog/definitions.h"

namespace ridge::analysis {

/// Thresholds holds the limits by which gaps are sorted. data/timeline.yaml explains them.
struct Thresholds {
  explicit Thresholds(const TimelineDefinitions& definitions) {
    const auto get = [&](const std::string& name) { return definitions.thresholds.at(name); };
    start_up_time_percent = get("start_up.time_percent");
    start_up_dispatch_percent = get("start_up.launch_percent");
    least_pause_ns = static_cast<int64_t>(get("pause.least_ns"));
    one_off_factor = static_cast<int64_t>(get("one_off.factor"));
    one_off_rank = static_cast<size_t>(get("one_off.rank"));
    most_launch_ns = static_cast<int64_t>(get("launch.most_ns"));
  }

  double start_up_time_percent;
  double start_up_dispatch_percent;
  int64_t least_pause_ns;
  int64_t one_off_factor;
  size_t one_off_rank;
  int64_t most_launch_ns;
};

}  // namespace ridge::analysis
