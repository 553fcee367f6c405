#include "analysis/timeline/steady_state.h"

#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <span>

#include "base/ranges.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

bool is_kernel(const Operation& operation) { return !operation.is_copy; }

struct Work {
  int64_t dispatches = 0;
  int64_t time = 0;
};

Work work_of(std::span<const Operation> operations) {
  Work work;
  for (const Operation& kernel : operations | std::views::filter(is_kernel)) {
    ++work.dispatches;
    work.time += kernel.length();
  }
  return work;
}

/// The name with the most time.
uint32_t top_kernel(const GpuOperations& operations) {
  std::vector<int64_t> time(operations.recording->shapes.kernels().size());
  uint32_t top = kNoRow;
  for (const Operation& kernel : operations.all | std::views::filter(is_kernel)) {
    const uint32_t name = operations.name_of(kernel);
    time[name] += kernel.length();
    if (top == kNoRow || time[name] > time[top]) top = name;
  }
  return top;
}

/// Those that are one of three at equal distances.
std::set<int64_t> evenly_spaced(const std::vector<int64_t>& places) {
  std::set<int64_t> result;
  for (const int64_t first : places) {
    for (const int64_t second : places) {
      const int64_t third = 2 * second - first;
      if (first < second && contains(places, third)) result.insert({first, second, third});
    }
  }
  return result;
}

/// Gives all from the first kernel of the timed steps to their last.
std::span<const Operation> timed_part(const std::vector<Operation>& all,
                                      const ProgramSteps& steps) {
  const auto counts = [&](size_t i) { return is_kernel(all[i]) && steps.is_timed(i); };
  size_t first = 0;
  size_t end = all.size();
  while (!counts(first)) ++first;
  while (!counts(end - 1)) --end;
  return std::span(all).subspan(first, end - first);
}

}  // namespace

SteadyState::SteadyState(const GpuOperations& operations, const ProgramSteps& steps,
                         const Thresholds& thresholds)
    : operations_(operations),
      least_pause_(thresholds.least_pause_ns),
      top_(top_kernel(operations)),
      first_dispatch_(operations.recording->shapes.kernels().size()) {
  for (const Operation& kernel : operations.all | std::views::filter(is_kernel)) {
    const Operation*& first = first_dispatch_[operations.name_of(kernel)];
    if (first == nullptr) first = &kernel;
  }
  const bool has_steps = steps.timed_count() > 0;
  set_window(has_steps ? timed_part(operations.all, steps) : without_start_up(thresholds));
  // Within steps, a shorter pause is part of how long they take.
  if (has_steps) {
    least_pause_ = std::max<int64_t>(least_pause_,
                                     thresholds.one_off_factor * std::llround(steps.median_ns()));
  }
  find_one_offs(thresholds);
}

bool SteadyState::is_top(const Operation& operation) const {
  return is_kernel(operation) && operations_.name_of(operation) == top_;
}

std::span<const Operation> SteadyState::without_start_up(const Thresholds& thresholds) const {
  const std::span<const Operation> all = operations_.all;
  const Work whole = work_of(all);
  const auto is_slight = [&](std::span<const Operation> part) {
    const Work work = work_of(part);
    return percent_of(work.time, whole.time) <= thresholds.start_up_time_percent &&
           percent_of(work.dispatches, whole.dispatches) <= thresholds.start_up_dispatch_percent;
  };
  const auto is_top = std::bind_front(&SteadyState::is_top, this);
  auto first = std::ranges::find_if(all, is_top);
  auto last = std::find_if(all.rbegin(), all.rend(), is_top).base();
  if (!is_slight({all.begin(), first})) first = std::ranges::find_if(all, is_kernel);
  if (!is_slight({last, all.end()})) last = all.end();
  return {first, last};
}

void SteadyState::set_window(std::span<const Operation> steady) {
  window_ = {steady.front().start, steady.front().end};
  for (const Operation& kernel : steady | std::views::filter(is_kernel)) {
    window_.end = std::max(window_.end, kernel.end);
    ++dispatches_;
    if (first_dispatch_[operations_.name_of(kernel)] != &kernel) ++repeats_;
  }
}

std::vector<Gap> SteadyState::find_outliers(const Thresholds& thresholds) const {
  // Gaps of no length fill the ranks that a short trace leaves empty.
  std::vector<Gap> longest(thresholds.one_off_rank);
  operations_.for_each_gap([&](const Gap& gap) {
    if (gap.length() <= longest.back().length() || !set_aside(gap).empty()) return;
    longest.back() = gap;
    std::ranges::sort(longest, std::greater(), &Gap::length);
  });
  const int64_t usual = longest.back().length() * thresholds.one_off_factor;
  std::erase_if(longest, [&](const Gap& gap) {
    return gap.length() <= usual || gap.length() < least_pause_;
  });
  return longest;
}

/// A trace of three or four iterations has too few pauses between them to tell them by their rank.
/// But each iteration launches the top kernel equally often.
void SteadyState::find_one_offs(const Thresholds& thresholds) {
  const std::vector<Gap> outliers = find_outliers(thresholds);
  if (outliers.empty()) return;
  const std::vector<Operation>& all = operations_.all;
  const auto top_dispatches_before = [&](const Operation* end) {
    return std::count_if(all.data(), end, std::bind_front(&SteadyState::is_top, this));
  };
  auto places = mapped(outliers, [&](const Gap& gap) { return top_dispatches_before(gap.before); });
  places.push_back(top_dispatches_before(all.data() + all.size()));

  const std::set<int64_t> recurring = evenly_spaced(places);
  for (size_t i = 0; i < outliers.size(); ++i) {
    if (!recurring.contains(places[i])) one_offs_.push_back(outliers[i].before);
  }
}

std::string_view SteadyState::set_aside(const Gap& gap) const {
  if (gap.end <= window_.start) return "start_up";
  if (gap.start >= window_.end) return "wind_down";
  if (gap.length() < least_pause_) return "";
  if (first_dispatch_[operations_.name_of(*gap.before)] == gap.before) return "first_launch";
  return contains(one_offs_, gap.before) ? "one_off" : "";
}

}  // namespace ridge::analysis
