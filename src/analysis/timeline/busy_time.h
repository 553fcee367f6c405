#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "report/timeline.h"

namespace ridge::analysis {

/// Busy time is a union of periods. A Period lasts from `start` up to `end`, in nanoseconds.
struct Period {
  int64_t start = 0;
  int64_t end = 0;

  int64_t length() const { return end - start; }
  int64_t overlap(const Period& other) const {
    return std::max<int64_t>(0, std::min(end, other.end) - std::max(start, other.start));
  }
};

/// Gives the `parts` that reach into `window`. They must be in order and must not overlap.
template <class Part>
std::span<const Part> parts_within(const std::vector<Part>& parts, const Period& window) {
  const auto first = std::ranges::upper_bound(parts, window.start, {}, &Part::end);
  const auto last =
      std::find_if(first, parts.end(), [&](const Part& part) { return part.start >= window.end; });
  return {first, last};
}

/// A BusyTime is the union of periods, which must come in the order of their starts.
class BusyTime {
 public:
  void add(const Period& period);

  int64_t total() const { return total_; }
  int64_t within(const Period& window) const;
  int64_t overlap(const BusyTime& other) const;
  BusyBins bins(const Period& window) const;

 private:
  std::vector<Period> parts_;
  int64_t total_ = 0;
};

}  // namespace ridge::analysis
