#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "analysis/timeline/markers.h"
#include "query/query.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// MarkerTimes adds up the host's and the kernels' time by marker, over the ranks of a job.
class MarkerTimes {
 public:
  /// Counts the kernels of the GPUs that the query selects.
  void add(const Recording& recording, const Markers& markers, const DispatchMarkers& innermost,
           const Query& query);
  /// Leaves the kernels' short names empty.
  void finish(TimelineReport& report) &&;

 private:
  struct Dispatches {
    size_t count = 0;
    int64_t time = 0;
  };

  Names names_;
  std::vector<MarkerReport> reports_;
  Names kernel_names_;
  /// The key is the marker and the kernel.
  boost::unordered_flat_map<std::pair<uint32_t, uint32_t>, Dispatches> own_;
};

}  // namespace ridge::analysis
