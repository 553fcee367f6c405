#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace ridge::inline model {

/// This class holds each name once, and numbers the names in the order in which they came.
class Names {
 public:
  /// Returns the index of this name, which is added if it is new.
  uint32_t intern(std::string_view name);

  size_t size() const { return names_.size(); }
  const std::string& operator[](size_t index) const { return names_[index]; }
  const std::vector<std::string>& all() const { return names_; }

 private:
  std::vector<std::string> names_;
  StringMap<uint32_t> index_;
};

}  // namespace ridge::inline model
