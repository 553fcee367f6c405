#include "analysis/timeline/steady_state.h"

#include <functional>
#include <ranges>
#include <span>

#include "base/statistics.h"

namespace ridge {
namespace {

bool is_kernel(const Operation& operation) { return !operation.is_copy; }

struct Work {
  int64_t launches = 0;
  int64_t time = 0;
};

Work work_of(std::span<const Operation> operations) {
  Work work;
  for (const Operation& kernel : operations | std::views::filter(is_kernel)) {
    ++work.launches;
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

}  // namespace

SteadyState::SteadyState(const GpuOperations& operations, const Thresholds& thresholds)
    : operations_(operations),
      least_pause_(thresholds.least_pause_ns),
      first_launch_(operations.recording->shapes.kernels().size()) {
  for (const Operation& kernel : operations.all | std::views::filter(is_kernel)) {
    const Operation*& first = first_launch_[operations.name_of(kernel)];
    if (first == nullptr) first = &kernel;
  }
  find_window(thresholds);
  find_one_offs(thresholds);
}

void SteadyState::find_window(const Thresholds& thresholds) {
  const std::span<const Operation> all = operations_.all;
  const Work whole = work_of(all);
  const auto is_slight = [&](std::span<const Operation> part) {
    const Work work = work_of(part);
    return percent_of(work.time, whole.time) <= thresholds.start_up_time_percent &&
           percent_of(work.launches, whole.launches) <= thresholds.start_up_launch_percent;
  };
  const auto is_top = [&, top = top_kernel(operations_)](const Operation& operation) {
    return is_kernel(operation) && operations_.name_of(operation) == top;
  };
  auto first = std::ranges::find_if(all, is_top);
  auto last = std::find_if(all.rbegin(), all.rend(), is_top).base();
  if (!is_slight({all.begin(), first})) first = std::ranges::find_if(all, is_kernel);
  if (!is_slight({last, all.end()})) last = all.end();

  window_ = {first->start, first->end};
  for (const Operation& kernel : std::span(first, last) | std::views::filter(is_kernel)) {
    window_.end = std::max(window_.end, kernel.end);
    ++launches_;
    if (first_launch_[operations_.name_of(kernel)] != &kernel) ++repeats_;
  }
}

void SteadyState::find_one_offs(const Thresholds& thresholds) {
  std::vector<int64_t> longest(thresholds.one_off_rank);
  operations_.for_each_gap([&](const Gap& gap) {
    if (gap.length() <= longest.back() || !set_aside(gap).empty()) return;
    longest.back() = gap.length();
    std::ranges::sort(longest, std::greater());
  });
  longest_usual_gap_ = longest.back() * thresholds.one_off_factor;
}

std::string_view SteadyState::set_aside(const Gap& gap) const {
  if (gap.end <= window_.start) return "start_up";
  if (gap.start >= window_.end) return "wind_down";
  if (gap.length() < least_pause_) return "";
  if (first_launch_[operations_.name_of(*gap.before)] == gap.before) return "first_launch";
  return gap.length() > longest_usual_gap_ ? "one_off" : "";
}

}  // namespace ridge
