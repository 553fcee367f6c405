#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace ridge {

/// Leaves the `most` items with the largest keys, largest first. Equals keep their order.
template <class T, class Key>
void keep_largest(std::vector<T>& items, size_t most, const Key& key) {
  std::ranges::stable_sort(items, std::greater(), key);
  if (items.size() > most) items.resize(most);
}

}  // namespace ridge
