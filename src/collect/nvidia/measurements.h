#pragma once

// Only some dispatches are counted, so this decides whose counters may stand for their shape.

#include <vector>

#include "collect/nvidia/execution.h"

namespace ridge::collect::nvidia {

/// A dispatch that takes longer hardly notices the few microseconds that counting adds.
inline constexpr double kShortKernelNs = 50'000;

/// A Series describes one kind of dispatch: by a replay, or by the turns of several that are alike.
struct Series {
  std::vector<const Turn*> turns;
  /// This is the median of their counted times, or kAbsent.
  double duration = kAbsent;
  bool complete = false;

  bool was_replayed() const { return turns.front()->pass == protocol::kEveryPass; }
};

/// ShapeMeasurements holds what is known of the dispatches of one shape.
struct ShapeMeasurements {
  /// These are to be believed. Analysis lets each stand for the dispatches that take as long.
  std::vector<Series> series;
  /// Some dispatches took turns, and then proved to differ.
  bool unsteady = false;
  /// These are the nanoseconds of each dispatch, and of all.
  std::vector<double> durations;
  double total_time = 0;
  /// These are the times of the dispatches that were not counted, in ascending order.
  std::vector<double> undisturbed;

  /// A short dispatch was counted, and there is no undisturbed one to take its time from.
  bool reads_long() const;
  /// Gives the median time of the undisturbed dispatches like a counted one, or else its own.
  double undisturbed_time(double counted) const;
};

/// Sorts the turns into series, and keeps those that do not blend unlike dispatches. The result is
/// indexed by shape and points into `execution`, whose counted dispatches get their durations here.
std::vector<ShapeMeasurements> settle_measurements(Execution& execution);

}  // namespace ridge::collect::nvidia
