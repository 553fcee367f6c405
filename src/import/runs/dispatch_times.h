#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "import/runs/run.h"
#include "model/recording.h"

namespace ridge::import {

/// This class chooses each dispatch's time: a timing run's, or else the counting runs' median.
class DispatchTimes {
 public:
  /// `dispatches` has the recording's index for each row of the table, or kNoRow.
  void add(const Run& run, const SampleTable& table, const std::vector<uint32_t>& dispatches,
           Recording& recording);
  /// Call this after the last run. It notes the dispatches that are left without a time.
  void settle(Recording& recording);

 private:
  struct Fault {
    double duration;
    std::string file;
  };

  std::vector<std::pair<uint32_t, double>> counted_times_;
  std::map<uint32_t, Fault> faults_;
};

}  // namespace ridge::import
