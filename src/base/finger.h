#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ridge::inline base {

/// A Finger searches a sorted list from where its last search ended, in steps that double. Searches
/// that come nearly in order take a few comparisons, and others twice those of a binary search.
class Finger {
 public:
  /// Gives what std::ranges::partition_point does.
  template <class T>
  auto partition_point(const std::vector<T>& items, const auto& is_before) {
    size_t first = std::min(place_, items.size());
    size_t last = first;
    for (size_t step = 1; last < items.size() && is_before(items[last]); step *= 2) {
      first = last + 1;
      last = std::min(last + step, items.size());
    }
    for (size_t step = 1; first > 0 && !is_before(items[first - 1]); step *= 2) {
      last = first - 1;
      first -= std::min(step, first);
    }
    const auto at = [&](size_t place) { return items.begin() + static_cast<ptrdiff_t>(place); };
    const auto found = std::partition_point(at(first), at(last), is_before);
    place_ = static_cast<size_t>(found - items.begin());
    return found;
  }

 private:
  size_t place_ = 0;
};

}  // namespace ridge::inline base
