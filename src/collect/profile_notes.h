#pragma once

#include "collect/plan.h"
#include "model/recording.h"

namespace ridge {

struct ProfileState {
  const CounterPlan& plan;
  const LaunchFilter& filter;
  /// Otherwise the collector has said itself what it could not count.
  bool planned_by_ridge = false;
  /// Further runs are planned.
  bool unfinished = false;
};

/// Replaces the recording's notes on what its profile has left unmeasured.
void restate_profile_notes(const ProfileState& state, const Chip& chip, Recording& recording);

bool is_unfinished(const Recording& recording);

/// Throws a UsageError that lists the kernels seen, if the user's filter takes none of their
/// launches.
void require_wanted_launches(const Recording& recording, const LaunchFilter& filter);

}  // namespace ridge
