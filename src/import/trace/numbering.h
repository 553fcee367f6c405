#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace ridge::import {

/// This class holds each item once, and numbers the items in the order in which they came.
template <class T>
class Numbering {
 public:
  explicit Numbering(std::vector<T> items = {}) : items_(std::move(items)) {
    for (uint32_t i = 0; i < items_.size(); ++i) numbers_.emplace(items_[i], i);
  }

  /// Returns the number of this item, which is added if it is new.
  uint32_t operator()(const T& item) {
    if (last_ < items_.size() && items_[last_] == item) return last_;
    const auto [entry, added] = numbers_.try_emplace(item, static_cast<uint32_t>(items_.size()));
    if (added) items_.push_back(item);
    return last_ = entry->second;
  }

  std::vector<T> items() && { return std::move(items_); }

 private:
  std::vector<T> items_;
  std::map<T, uint32_t> numbers_;
  uint32_t last_ = 0;
};

}  // namespace ridge::import
