#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ridge {

/// How a kernel's launches got their counters.
struct Counting {
  size_t launches = 0;
  /// Those with any counters.
  size_t counted = 0;
  /// Those of a shape that lacks counters which other shapes or kernels have.
  size_t incomplete = 0;
  /// Some shape has no launch with all of its counters.
  bool rotated = false;

  /// "every_launch", "some_launches", "rotation" or "not_counted".
  std::string_view method() const;
  bool is_complete() const { return counted > 0 && incomplete == 0; }
  /// What follows the word "Counted". Empty if every launch has every counter, or none has any.
  std::string description() const;
};

}  // namespace ridge
