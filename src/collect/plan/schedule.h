#pragma once

#include <optional>
#include <vector>

#include "collect/plan/coverage.h"

namespace ridge::collect {

/// One counting run.
struct Round {
  /// The groups in the order in which they take turns. With one, the run is a plain replay.
  std::vector<size_t> cycle;
  DispatchFilter filter;

  bool rotates() const { return cycle.size() > 1; }
};

/// Chooses the runs that give shapes the groups they lack, by playing the launches of the
/// statistics through the rule of Multiplexing::kRotation. All that it refers to must outlive it.
class Scheduler {
 public:
  /// `filter` is the one that the statistics were taken with. `goal` is the share of the time that
  /// is to be complete.
  Scheduler(const DispatchStatistics& statistics, const Shapes& shapes,
            const DispatchFilter& filter, double goal)
      : statistics_(statistics), shapes_(shapes), filter_(filter), goal_(goal) {}

  struct Rotation {
    Round first;
    /// In all, with any replays that must follow.
    size_t runs = 0;
  };

  /// Nothing unless it takes fewer runs than replay does.
  std::optional<Rotation> rotation(const Coverage& coverage) const;

  /// Counts only so many launches of each kernel as the shapes that matter need.
  Round replay(const Coverage& coverage, size_t group) const;

  /// The coverage after a round, if the program launches the same kernels again.
  Coverage forecast(const Coverage& coverage, const Round& round) const;

 private:
  using Launches = std::vector<const DispatchStatistics::Entry*>;

  Launches launches_taken(const DispatchFilter& filter) const;
  Coverage play(Coverage coverage, const std::vector<size_t>& cycle,
                const Launches& launches) const;
  std::vector<DispatchFilter> filters_to_try(const Coverage& coverage) const;
  std::optional<Round> best_rotation(const Coverage& coverage) const;
  bool is_done(const Coverage& coverage) const { return coverage.needed_shapes(goal_).empty(); }

  const DispatchStatistics& statistics_;
  const Shapes& shapes_;
  const DispatchFilter& filter_;
  double goal_;
};

/// A rotation for launches that are not known beforehand.
Round blind_rotation(size_t groups, DispatchFilter filter);

}  // namespace ridge::collect
