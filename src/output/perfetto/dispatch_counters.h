#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/recording.h"
#include "report/report.h"

namespace ridge::output {

/// DispatchCounters finds each dispatch's own values of the counters that a report shows raw.
class DispatchCounters {
 public:
  /// The recording must outlive it.
  DispatchCounters(const Recording& recording, const WorkloadReport& report);

  /// Names those that were counted for every dispatch.
  const std::set<std::string>& complete() const { return complete_; }

  /// Gives the values that were counted for this index of Recording::dispatches, by name.
  std::map<std::string, double> of(uint32_t dispatch) const;

 private:
  struct CountedPass {
    /// This has each dispatch's row in the pass, or kNoRow.
    std::vector<uint32_t> rows;
    std::vector<const Counter*> counters;
  };

  std::vector<CountedPass> passes_;
  std::set<std::string> complete_;
};

}  // namespace ridge::output
