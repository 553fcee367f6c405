#include "collect/plan/schedule.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace ridge::collect {
namespace {

/// Counting is slow and its output large, so where it is enough a run counts only 16 stretches of
/// 16 dispatches of each kernel, or 32 of 32. They are spread evenly, as a program's work may
/// drift.
constexpr auto kStretches = std::to_array<int64_t>({16, 32});

/// In a loop of K dispatches a kernel meets every group only if the cycle's length is prime to K.
constexpr size_t kLongestPadding = 4;

/// With more dispatches than this, it hardly matters which group begins.
constexpr size_t kFewDispatches = 2'000;

/// The profiler compiles the filter anew for every kernel that the program loads.
constexpr size_t kMostFilterNames = 16;
constexpr size_t kLongestFilterName = 100;

/// The filter thinned in each way that leaves out any dispatch, and then as it is.
std::vector<DispatchFilter> from_thinnest(const DispatchFilter& filter, int64_t dispatches) {
  std::vector<DispatchFilter> filters;
  for (const int64_t length : kStretches) {
    if (!filter.dispatches.empty() || dispatches <= length * length) break;
    std::vector<IdRange>& ranges = filters.emplace_back(filter).dispatches;
    for (int64_t stretch = 0; stretch < length; ++stretch) {
      const int64_t before = stretch * dispatches / length;
      ranges.push_back({before + 1, before + length});
    }
  }
  filters.push_back(filter);
  return filters;
}

std::vector<size_t> cycle_of(const std::vector<size_t>& groups, size_t length, size_t first = 0) {
  std::vector<size_t> cycle(length);
  for (size_t i = 0; i < length; ++i) cycle[i] = groups[(first + i) % groups.size()];
  return cycle;
}

}  // namespace

Scheduler::Dispatches Scheduler::dispatches_taken(const DispatchFilter& filter) const {
  const std::vector<bool> takes_kernel = filter.takes_kernels(shapes_.kernels());
  Dispatches dispatches;
  for (const DispatchStatistics::Entry& entry : statistics_.entries()) {
    if (takes_kernel[shapes_[entry.shape].kernel] && filter.takes_dispatch(entry.number)) {
      dispatches.push_back(&entry);
    }
  }
  return dispatches;
}

Coverage Scheduler::play(Coverage coverage, const std::vector<size_t>& cycle,
                         const Dispatches& dispatches) const {
  const size_t groups = std::ranges::max(cycle) + 1;
  std::vector<DispatchStatistics::Subset> met(statistics_.shapes() * groups);
  std::vector<size_t> turn(statistics_.lanes());
  for (const DispatchStatistics::Entry* entry : dispatches) {
    met[entry->shape * groups + cycle[turn[entry->lane]++ % cycle.size()]].add(*entry);
  }
  for (size_t i = 0; i < met.size(); ++i) {
    if (statistics_.stands_for(i / groups, met[i])) coverage.add(i / groups, i % groups);
  }
  return coverage;
}

Coverage Scheduler::forecast(const Coverage& coverage, const Round& round) const {
  return play(coverage, round.cycle, dispatches_taken(round.filter));
}

/// All the user's kernels, which costs the minor ones no run of their own; and the major ones
/// alone, whose turns then follow each other without gaps.
std::vector<DispatchFilter> Scheduler::filters_to_try(const Coverage& coverage) const {
  std::set<std::string> names;
  for (const size_t shape : coverage.needed_shapes(goal_)) {
    names.insert(shapes_.kernel_name(shape).substr(0, kLongestFilterName));
  }
  if (names.size() > kMostFilterNames) return {filter_};
  DispatchFilter narrow = filter_;
  narrow.kernels.assign(names.begin(), names.end());
  return {filter_, narrow};
}

std::optional<Round> Scheduler::best_rotation(const Coverage& coverage) const {
  const std::vector<size_t> groups = members(coverage.needed_groups(goal_));
  std::optional<Round> best;
  std::pair least(true, coverage.deficit());
  for (const DispatchFilter& unlimited : filters_to_try(coverage)) {
    for (const DispatchFilter& filter : from_thinnest(unlimited, statistics_.last_number())) {
      const Dispatches dispatches = dispatches_taken(filter);
      const size_t starts = dispatches.size() <= kFewDispatches ? groups.size() : 1;
      for (size_t i = 0; i < (kLongestPadding + 1) * starts; ++i) {
        std::vector<size_t> cycle = cycle_of(groups, groups.size() + i / starts, i % starts);
        const Coverage after = play(coverage, cycle, dispatches);
        if (const std::pair left(!is_done(after), after.deficit()); left < least) {
          least = left;
          best = {std::move(cycle), filter};
        }
      }
      if (!least.first) return best;
    }
  }
  return best;
}

std::optional<Scheduler::Rotation> Scheduler::rotation(const Coverage& coverage) const {
  Coverage at_best = coverage;
  for (size_t shape = 0; shape < statistics_.shapes(); ++shape) {
    if (statistics_.is_steady(shape) || coverage.lacking(shape).count() == 1) {
      at_best.complete(shape);
    }
  }
  if (!is_done(at_best)) return std::nullopt;

  const size_t replays = coverage.needed_groups(goal_).count();
  Rotation rotation{.runs = replays};
  Coverage state = coverage;
  for (size_t rounds = 1; rounds < rotation.runs && !is_done(state); ++rounds) {
    const std::optional<Round> round = best_rotation(state);
    if (!round) break;
    if (rounds == 1) rotation.first = *round;
    state = forecast(state, *round);
    rotation.runs = std::min(rotation.runs, rounds + state.needed_groups(goal_).count());
  }
  return rotation.runs < replays ? std::optional(rotation) : std::nullopt;
}

Round Scheduler::replay(const Coverage& coverage, size_t group) const {
  const std::vector<size_t> needed = coverage.needed_shapes(goal_);
  for (DispatchFilter& filter : from_thinnest(filter_, statistics_.last_number())) {
    Round round{{group}, std::move(filter)};
    const Coverage after = forecast(coverage, round);
    if (std::ranges::none_of(needed, [&](size_t shape) { return after.lacking(shape)[group]; })) {
      return round;
    }
  }
  return {{group}, filter_};
}

Round blind_rotation(size_t groups, DispatchFilter filter) {
  if (groups == 1) return {{0}, std::move(filter)};
  // Few loops have a multiple of one of these dispatches.
  constexpr auto kPrimes = std::to_array<size_t>({11, 13, 17, 19, 23, 67});
  std::vector<size_t> all(groups);
  std::iota(all.begin(), all.end(), 0);
  return {cycle_of(all, *std::ranges::lower_bound(kPrimes, groups)), std::move(filter)};
}

}  // namespace ridge::collect
