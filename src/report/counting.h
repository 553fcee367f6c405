#pragma once

#include <cstddef>
#include <string>

#include "report/description/describe.h"

namespace ridge::inline report {

BOOST_DEFINE_ENUM_CLASS(CountingMethod, kEveryLaunch, kSomeLaunches, kRotation, kNotCounted)

/// How a kernel's launches got their counters.
struct Counting {
  size_t launches = 0;
  /// Those with any counters.
  size_t counted = 0;
  /// Those of a shape that lacks counters which other shapes or kernels have.
  size_t incomplete = 0;
  /// Some shape has no launch with all of its counters.
  bool rotated = false;

  CountingMethod method() const;
  bool is_complete() const { return counted > 0 && incomplete == 0; }
  /// What follows the word "Counted". Empty if every launch has every counter, or none has any.
  std::string description() const;
};
RIDGE_DESCRIBE(Counting, method, (is_complete, "complete"), (incomplete, "incomplete_launches"));

}  // namespace ridge::inline report
