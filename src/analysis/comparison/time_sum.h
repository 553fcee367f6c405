#pragma once

#include <cstddef>
#include <span>

#include "report/comparison.h"

namespace ridge::analysis {

/// With fewer launches than this, their spread says too little of their noise.
inline constexpr size_t kLeastLaunches = 5;

/// The time of some launches of one run, in nanoseconds, in terms that add up over a run's parts.
struct RunTime {
  /// How many there are, apart from slow first launches.
  size_t launches = 0;
  /// The time of all of them, and of those first launches, as it was measured.
  double total = 0;
  double warm_up = 0;
  /// The weighted time that is compared, and what the first launches took beyond their part of it.
  double judged = 0;
  double warm_up_excess = 0;
  /// The square of how far `judged` may be off at 95% confidence, from the noise of the launches.
  double squared_error = 0;
};

struct TimeSum {
  RunTime before;
  RunTime after;

  TimeSum& operator+=(const TimeSum& part);
};

/// Whether the first of these launches took far longer than every other.
bool has_slow_start(std::span<const double> durations);

/// Sums the launches of one kernel and shape on one GPU. Each run's durations are in launch order,
/// and one run may have none. docs/comparing.md describes the method.
TimeSum sum_launches(const Both<std::span<const double>>& durations,
                     const Both<double>& weight = {1, 1});

}  // namespace ridge::analysis
