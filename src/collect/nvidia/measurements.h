#pragma once

#include <vector>

#include "collect/nvidia/execution.h"

namespace ridge::collect::nvidia {

/// A launch that takes longer hardly notices the few microseconds that counting adds.
inline constexpr double kShortKernelNs = 50'000;

/// Counters that describe one kind of launch: a replay, or the turns of launches that are alike.
struct Series {
  std::vector<const Turn*> turns;
  /// The median of their counted times, or kAbsent.
  double duration = kAbsent;
  bool complete = false;

  bool was_replayed() const { return turns.front()->pass == protocol::kEveryPass; }
};

/// What is known of the launches of one shape.
struct ShapeMeasurements {
  /// Those that are to be believed. Analysis takes their mean for that of all the launches.
  std::vector<Series> series;
  /// Some launches took turns, and then proved to differ.
  bool unsteady = false;
  /// Of all launches, and of those that the series stand for, in nanoseconds.
  double total_time = 0;
  double described_time = 0;
  /// The times of the launches that were not counted, in ascending order.
  std::vector<double> undisturbed;

  bool is_complete() const { return !series.empty() && series.front().complete; }
  /// A short launch was counted, and there is no undisturbed one to take its time from.
  bool reads_long() const;
  /// The median time of the undisturbed launches that are like a counted one; else its own.
  double undisturbed_time(double counted) const;
};

/// Sorts the turns into series, and keeps those that neither blend unlike launches nor give some
/// more weight than they had. With `keep_all` there is no weighing. The result is indexed by shape
/// and points into `execution`, whose counted launches get their durations here.
std::vector<ShapeMeasurements> settle_measurements(Execution& execution, bool keep_all);

}  // namespace ridge::collect::nvidia
