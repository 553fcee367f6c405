#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/recording.h"
#include "report/report.h"

namespace ridge::output {

/// Each dispatch's own values of the counters that a report shows as recorded.
class DispatchCounters {
 public:
  /// The recording must outlive it.
  DispatchCounters(const Recording& recording, const WorkloadReport& report);

  /// Those that were counted for every dispatch.
  const std::set<std::string>& complete() const { return complete_; }

  /// By name, without those that were not counted for this index of Recording::dispatches.
  std::map<std::string, double> of(uint32_t dispatch) const;

 private:
  struct CountedPass {
    /// By dispatch, or kNoRow.
    std::vector<uint32_t> rows;
    std::vector<const Counter*> counters;
  };

  std::vector<CountedPass> passes_;
  std::set<std::string> complete_;
};

}  // namespace ridge::output
