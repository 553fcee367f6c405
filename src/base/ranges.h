// These functions do common jobs on ranges that C++20 has no single call for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <span>
#include <vector>

namespace ridge::inline base {

/// This is C++23's std::ranges::contains.
template <class Range, class Value, class Key = std::identity>
constexpr bool contains(const Range& items, const Value& value, Key key = {}) {
  return std::ranges::find(items, value, key) != std::ranges::end(items);
}

/// Returns the first `count` items, or all if there are fewer.
template <class T>
std::span<const T> at_most(size_t count, const std::vector<T>& items) {
  return std::span(items).first(std::min(count, items.size()));
}

/// Leaves the `most` items with the largest keys, largest first. Equals keep their order.
template <class T, class Key>
void keep_largest(std::vector<T>& items, size_t most, const Key& key) {
  std::ranges::stable_sort(items, std::greater(), key);
  if (items.size() > most) items.resize(most);
}

/// Returns a vector of what `make` makes of each item.
template <class Range, class Make>
auto mapped(const Range& items, const Make& make) {
  std::vector<std::decay_t<decltype(std::invoke(make, *std::begin(items)))>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(make, item));
  return results;
}

/// Moves the elements of `from` to the end of `to`, and frees their memory.
template <class T>
void move_to_end(std::vector<T>& to, std::vector<T> from) {
  if (to.empty()) {
    to = std::move(from);
  } else {
    to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
  }
}

}  // namespace ridge::inline base
