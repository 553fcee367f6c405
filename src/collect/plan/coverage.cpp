#include "collect/plan/coverage.h"

#include <set>

namespace ridge::collect {
namespace {

std::string key_of(std::string_view counter, const Chip& chip) {
  const std::string_view event = event_of(counter);
  return chip.counter_key(event) + (event == counter ? "" : "[]");
}

}  // namespace

std::vector<size_t> members(const GroupSet& set) {
  std::vector<size_t> groups;
  for (size_t group = 0; group < set.size(); ++group) {
    if (set[group]) groups.push_back(group);
  }
  return groups;
}

Coverage::Coverage(const DispatchStatistics& statistics, size_t groups)
    : statistics_(&statistics), lacking_(statistics.shapes()) {
  for (size_t shape = 0; shape < lacking_.size(); ++shape) {
    for (size_t group = 0; group < groups; ++group) {
      lacking_[shape].set(group, statistics.time_of(shape) > 0);
    }
  }
}

Coverage::Coverage(const DispatchStatistics& statistics, std::span<const CounterGroup> groups,
                   const Recording& recording, const Chip& chip, Test enough)
    : Coverage(statistics, groups.size()) {
  for (const Pass& pass : recording.passes) {
    const std::vector<DispatchStatistics::Subset> subsets = statistics.subsets_in(pass);
    for (size_t group = 0; group < groups.size(); ++group) {
      if (!absent_counters(groups[group], pass, chip).empty()) continue;
      for (size_t shape = 0; shape < subsets.size(); ++shape) {
        if ((statistics.*enough)(shape, subsets[shape])) add(shape, group);
      }
    }
  }
}

double Coverage::complete_share() const {
  double incomplete = 0;
  for (size_t shape = 0; shape < lacking_.size(); ++shape) {
    if (lacking_[shape].any()) incomplete += statistics_->time_of(shape);
  }
  return 1 - incomplete / statistics_->total_time();
}

double Coverage::deficit() const {
  double sum = 0;
  for (size_t shape = 0; shape < lacking_.size(); ++shape) {
    sum += statistics_->time_of(shape) * static_cast<double>(lacking_[shape].count());
  }
  return sum;
}

std::vector<size_t> Coverage::needed_shapes(const DispatchStatistics::Kernel& kernel,
                                            double goal) const {
  double spare_ns = (1 - goal) * kernel.ns;
  double spare_dispatches = (1 - goal) * static_cast<double>(kernel.dispatches);
  std::vector<size_t> needed;
  for (const size_t shape : kernel.shapes) {
    if (lacking_[shape].none()) continue;
    const auto dispatches = static_cast<double>(statistics_->dispatches_of(shape));
    if (statistics_->time_of(shape) > spare_ns || dispatches > spare_dispatches) {
      needed.push_back(shape);
    } else {
      spare_ns -= statistics_->time_of(shape);
      spare_dispatches -= dispatches;
    }
  }
  return needed;
}

std::vector<size_t> Coverage::needed_shapes(double goal) const {
  double spare_ns = (1 - goal) * statistics_->total_time();
  std::vector<size_t> needed;
  for (const DispatchStatistics::Kernel& kernel : statistics_->kernels()) {
    const std::vector<size_t> shapes = needed_shapes(kernel, goal);
    if (shapes.empty()) continue;
    if (kernel.ns > spare_ns) {
      needed.insert(needed.end(), shapes.begin(), shapes.end());
    } else {
      spare_ns -= kernel.ns;
    }
  }
  return needed;
}

GroupSet Coverage::needed_groups(double goal) const {
  GroupSet groups;
  for (const size_t shape : needed_shapes(goal)) groups |= lacking_[shape];
  return groups;
}

CounterGroup absent_counters(const CounterGroup& group, const Pass& pass, const Chip& chip) {
  std::set<std::string> held;
  for (const Counter& counter : pass.counters) held.insert(key_of(counter.name, chip));
  CounterGroup absent = group;
  std::erase_if(absent, [&](const std::string& name) { return held.contains(key_of(name, chip)); });
  return absent;
}

}  // namespace ridge::collect
