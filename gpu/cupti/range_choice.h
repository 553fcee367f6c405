#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "cupti/sites.h"

namespace ridge::collect::nvidia {

struct TimedLaunch {
  const Sites::Site* site = nullptr;
  double duration_ns = 0;
};

/// Picks one of a range's launches for each kind of work that has no counters yet. The indices
/// ascend.
std::vector<size_t> choose_uncovered(std::span<const TimedLaunch> launches);

/// Whether replaying the range costs less than replaying each of the chosen launches alone.
bool is_worth_replaying(std::span<const TimedLaunch> launches, std::span<const size_t> chosen);

}  // namespace ridge::collect::nvidia
