#pragma once

#include <cstdint>
#include <limits>

namespace ridge {

/// Inclusive.
struct IdRange {
  int64_t first = 0;
  int64_t last = std::numeric_limits<int64_t>::max();

  bool contains(int64_t id) const { return id >= first && id <= last; }
  bool operator==(const IdRange&) const = default;
};

}  // namespace ridge
