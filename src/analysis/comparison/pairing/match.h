#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <type_traits>
#include <vector>

#include "base/ranges.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// This pairs the items that share a key with exactly one item of the other list and none of their
/// own. It takes them out of both lists, and returns them in the order of the first.
template <class T, class KeyOf>
std::vector<Both<T>> take_unique_matches(Both<std::vector<T>>& items, const KeyOf& key_of) {
  struct Alike {
    Both<size_t> count;
    size_t last_after = 0;

    bool is_match() const { return count.before == 1 && count.after == 1; }
  };
  if (items.before.empty() || items.after.empty()) return {};
  boost::unordered_flat_map<std::invoke_result_t<KeyOf, const T&>, Alike> by_key;
  // With room for all, no pointer into it becomes invalid.
  by_key.reserve(items.before.size() + items.after.size());
  const auto alike_of = [&](const T& item) { return &by_key[key_of(item)]; };
  const Both<std::vector<Alike*>> alike{mapped(items.before, alike_of),
                                        mapped(items.after, alike_of)};
  for (Alike* one : alike.before) ++one->count.before;
  for (size_t i = 0; i < items.after.size(); ++i) {
    ++alike.after[i]->count.after;
    alike.after[i]->last_after = i;
  }

  std::vector<Both<T>> matches;
  Both<std::vector<T>> left;
  for (size_t i = 0; i < items.before.size(); ++i) {
    if (alike.before[i]->is_match()) {
      matches.push_back({items.before[i], items.after[alike.before[i]->last_after]});
    } else {
      left.before.push_back(items.before[i]);
    }
  }
  for (size_t i = 0; i < items.after.size(); ++i) {
    if (!alike.after[i]->is_match()) left.after.push_back(items.after[i]);
  }
  items = std::move(left);
  return matches;
}

}  // namespace ridge::analysis
