#pragma once

// These values say how a kernel's dispatches got their counters, which the GPU reads a few at a
// time.

#include <cstddef>
#include <string>

#include "report/description/describe.h"

namespace ridge::inline report {

BOOST_DEFINE_ENUM_CLASS(CountingMethod, kEveryLaunch, kSomeLaunches, kRotation, kNotCounted)

/// A Counting adds up the dispatches of one kernel.
struct Counting {
  size_t dispatches = 0;
  /// So many have any counters.
  size_t counted = 0;
  /// So many are of a shape that lacks counters which other shapes or kernels have.
  size_t incomplete = 0;
  /// Some shape has no dispatch with all of its counters.
  bool rotated = false;

  CountingMethod method() const;
  bool is_complete() const { return counted > 0 && incomplete == 0; }
  /// Gives what follows "Counted", or nothing if each dispatch has every counter or none has any.
  std::string description() const;
};
RIDGE_DESCRIBE(Counting, method, (is_complete, "complete"), (incomplete, "incomplete_launches"));

}  // namespace ridge::inline report
