#pragma once

#include <map>
#include <type_traits>
#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// This pairs the items that share a key with exactly one item of the other list and none of their
/// own. It takes them out of both lists, and returns them in the order of the first.
template <class T, class KeyOf>
std::vector<Both<T>> take_unique_matches(Both<std::vector<T>>& items, const KeyOf& key_of) {
  std::map<std::invoke_result_t<KeyOf, const T&>, Both<std::vector<T>>> by_key;
  for (const T& item : items.before) by_key[key_of(item)].before.push_back(item);
  for (const T& item : items.after) by_key[key_of(item)].after.push_back(item);
  const auto is_matched = [&](const T& item) {
    const Both<std::vector<T>>& alike = by_key.at(key_of(item));
    return alike.before.size() == 1 && alike.after.size() == 1;
  };

  std::vector<Both<T>> matches;
  for (const T& item : items.before) {
    if (is_matched(item)) matches.push_back({item, by_key.at(key_of(item)).after.front()});
  }
  std::erase_if(items.before, is_matched);
  std::erase_if(items.after, is_matched);
  return matches;
}

}  // namespace ridge::analysis
