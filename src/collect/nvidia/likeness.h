#pragma once

#include <algorithm>

#include "model/likeness.h"

/// Dispatches of one kernel and shape may still do different work, and their durations are the only
/// sign of it. The injected library goes by these tests when it chooses dispatches, and Ridge when
/// it chooses which to believe. Times are in nanoseconds.
namespace ridge::collect::nvidia {

/// Counting was seen to add at most this to a dispatch's time.
inline constexpr double kCountingAddsNs = 6000;

/// Restoring memory between the passes of a replay displaces what the L2 held. A dispatch that is
/// shorter than this may then miss and wait much more than it does in the program.
inline constexpr double kReplayDistortsBelowNs = 100'000;

/// Says whether a counted dispatch may stand for one that ran undisturbed.
inline bool stands_for(double counted, double undisturbed) {
  const double nearest = std::clamp(undisturbed, counted - kCountingAddsNs, counted);
  return is_steady(std::min(nearest, undisturbed), std::max(nearest, undisturbed));
}

}  // namespace ridge::collect::nvidia
