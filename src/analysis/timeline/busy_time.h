#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/finger.h"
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
std::span<const Part> parts_within(const std::vector<Part>& parts, const Period& window,
                                   Finger& finger) {
  const auto first =
      finger.partition_point(parts, [&](const Part& part) { return part.end <= window.start; });
  const auto last =
      std::find_if(first, parts.end(), [&](const Part& part) { return part.start >= window.end; });
  return {first, last};
}

/// A BusyTime measures the union of periods, which must come in the order of their starts.
class BusyTime {
 public:
  /// Returns what no earlier period covers, which may have no length.
  Period add(const Period& period) {
    if (period.end <= std::max(period.start, until_)) return {};
    const Period fresh{std::max(period.start, until_), period.end};
    until_ = period.end;
    total_ += fresh.length();
    return fresh;
  }

  int64_t total() const { return total_; }

 private:
  int64_t until_ = std::numeric_limits<int64_t>::min();
  int64_t total_ = 0;
};

/// BusyParts keeps the union, to tell how much of it lies in a window.
class BusyParts {
 public:
  void add(const Period& period);
  /// It is quickest for windows in the order of time.
  int64_t within(const Period& window);

 private:
  BusyTime busy_;
  std::vector<Period> parts_;
  Finger finger_;
};

/// BinnedTime shares the union out among equal parts of a window that holds all periods.
class BinnedTime {
 public:
  explicit BinnedTime(const Period& window);

  void add(const Period& period);
  int64_t total() const { return busy_.total(); }
  BusyBins percents() const;

 private:
  struct Bin : Period {
    int64_t busy = 0;
  };

  BusyTime busy_;
  std::vector<Bin> bins_;
  /// Later periods cannot reach the bins before this one.
  size_t open_ = 0;
};

}  // namespace ridge::analysis
