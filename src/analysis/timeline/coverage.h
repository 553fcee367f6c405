#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "report/timeline.h"

namespace ridge {

/// From `start` up to `end`, in nanoseconds.
struct Interval {
  int64_t start = 0;
  int64_t end = 0;

  int64_t length() const { return end - start; }
  int64_t overlap(const Interval& other) const {
    return std::max<int64_t>(0, std::min(end, other.end) - std::max(start, other.start));
  }
};

/// Those of `parts` that reach into `window`. They must be in order and must not overlap.
template <class Part>
std::span<const Part> parts_within(const std::vector<Part>& parts, const Interval& window) {
  const auto first = std::ranges::upper_bound(parts, window.start, {}, &Part::end);
  const auto last =
      std::find_if(first, parts.end(), [&](const Part& part) { return part.start >= window.end; });
  return {first, last};
}

/// The union of intervals, which must come in the order of their starts.
class Coverage {
 public:
  void add(const Interval& interval);

  int64_t total() const { return total_; }
  int64_t within(const Interval& window) const;
  int64_t overlap(const Coverage& other) const;
  BusyBins bins(const Interval& window) const;

 private:
  std::vector<Interval> parts_;
  int64_t total_ = 0;
};

}  // namespace ridge
