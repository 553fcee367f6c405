#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace ridge::import {

/// An interval keeps the least and the greatest of some times or ids.
struct Interval {
  int64_t first = std::numeric_limits<int64_t>::max();
  int64_t last = 0;

  bool empty() const { return first > last; }

  /// A negative value is one that was not recorded.
  void include(int64_t value) {
    if (value < 0) return;
    first = std::min(first, value);
    last = std::max(last, value);
  }

  void include(const Interval& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }

  /// Returns whether at most `gap` lies between the two.
  bool meets(const Interval& other, int64_t gap = 0) const {
    return !empty() && !other.empty() && first - other.last <= gap && other.first - last <= gap;
  }
};

}  // namespace ridge::import
