#pragma once

// Coverage tracks which shapes still lack which counters, and so whether another run is needed.

#include <bitset>
#include <span>
#include <vector>

#include "catalog/chip.h"
#include "collect/collector.h"
#include "collect/plan/dispatch_statistics.h"

namespace ridge::collect {

/// A GroupSet holds indexes of a plan's groups. No chip needs half as many.
using GroupSet = std::bitset<64>;

std::vector<size_t> members(const GroupSet& set);

/// A Coverage says which counter groups each shape has met. The statistics must outlive it.
class Coverage {
 public:
  /// Starts with no group met.
  Coverage(const DispatchStatistics& statistics, size_t groups);
  using Test = bool (DispatchStatistics::*)(size_t shape, const DispatchStatistics::Subset&) const;
  /// A group is met where the dispatches in one of the recording's passes are `enough`.
  Coverage(const DispatchStatistics& statistics, std::span<const CounterGroup> groups,
           const Recording& recording, const Chip& chip,
           Test enough = &DispatchStatistics::stands_for);

  void add(size_t shape, size_t group) { lacking_[shape].reset(group); }
  void complete(size_t shape) { lacking_[shape].reset(); }
  const GroupSet& lacking(size_t shape) const { return lacking_[shape]; }

  /// Gives the share of the wanted time whose shapes have met every group.
  double complete_share() const;
  /// Gives the sum of each shape's time for each group that it lacks.
  double deficit() const;
  /// Gives the shapes that must yet be completed for the longest kernels, with `goal` of the time,
  /// to have every group. A kernel has them if `goal` of its own time and of its dispatches have.
  std::vector<size_t> needed_shapes(double goal) const;
  GroupSet needed_groups(double goal) const;

 private:
  std::vector<size_t> needed_shapes(const DispatchStatistics::Kernel& kernel, double goal) const;

  const DispatchStatistics* statistics_;
  std::vector<GroupSet> lacking_;
};

/// Gives the counters of a group that a pass does not hold, in any spelling.
CounterGroup absent_counters(const CounterGroup& group, const Pass& pass, const Chip& chip);

}  // namespace ridge::collect
