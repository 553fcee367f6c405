#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace ridge::output {

/// Perfetto draws each event as a Slice, and slices that cross must go on different lanes.
struct Slice {
  int64_t start = 0;
  int64_t end = 0;
  /// This indexes the event that it stands for.
  size_t event = 0;
};

/// Perfetto ends the slice that began last, so slices of one track must not cross. This spreads
/// them over lanes in which none do, and calls `begin` and `end` in each lane's order of time.
/// With `nest`, a slice goes inside one that contains it. A slice of no length only begins.
void lay_out_lanes(std::vector<Slice> slices, bool nest,
                   const std::function<void(size_t lane, const Slice&)>& begin,
                   const std::function<void(size_t lane, int64_t time)>& end);

}  // namespace ridge::output
