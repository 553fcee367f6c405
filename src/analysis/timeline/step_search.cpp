#include "analysis/timeline/step_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "base/finger.h"
#include "base/glob.h"
#include "base/ranges.h"
#include "base/statistics.h"
#include "base/text.h"
#include "catalog/collectives.h"
#include "model/launching.h"

namespace ridge::analysis {
namespace {

/// A loop is the program's main one if it has this share of the kernels' time.
constexpr double kLeastShareOfLoop = 0.5;
/// Kernels that run once in an outer loop only log or save, unless they take this share of the
/// time, or are several and have that share of the dispatches.
constexpr double kLeastTimeOfOuterLoop = 0.01;
constexpr double kLeastDispatchesOfOuterLoop = 0.002;
constexpr size_t kLeastIterations = 3;
/// Iterations are alike if this share of them differ by at most that share of their dispatches.
constexpr double kLeastAlikeShare = 0.8;
constexpr double kMostDifference = 0.05;

const Timeline::Span* launch_of(const Operation& operation, const Timeline& timeline) {
  return operation.is_copy ? launching_span(timeline, timeline.copies[operation.index])
                           : launching_span(timeline, timeline.kernels[operation.index]);
}

/// Gives the outermost of the ranges of the GPU's processes that match, in the order of time.
std::vector<Timeline::Span> ranges_matching(const GpuOperations& operations,
                                            const std::vector<std::string>& lower_names,
                                            const std::string& glob) {
  const Timeline& timeline = operations.timeline();
  const auto fits = mapped(lower_names, [&](const auto& name) { return matches_glob(glob, name); });
  if (!contains(fits, true)) return {};
  std::set<int64_t> pids;
  for (const Timeline::Stream& stream : operations.streams) pids.insert(stream.pid);
  std::vector<Timeline::Span> all;
  for (const Timeline::Span& range : timeline.ranges) {
    if (fits[range.name] && pids.contains(timeline.threads[range.thread].pid)) all.push_back(range);
  }
  std::ranges::sort(all, {}, [](const auto& range) { return std::pair(range.start, -range.end); });
  std::vector<Timeline::Span> outermost;
  for (const Timeline::Span& range : all) {
    if (outermost.empty() || range.start >= outermost.back().end) outermost.push_back(range);
  }
  return outermost;
}

std::vector<uint32_t> steps_within(const std::vector<Timeline::Span>& ranges,
                                   const GpuOperations& operations) {
  const Timeline& timeline = operations.timeline();
  std::vector<uint32_t> step_of(operations.all.size(), kNoRow);
  std::vector<size_t> kernels(ranges.size());
  int64_t inside = 0;
  int64_t launched = 0;
  Finger finger;
  for (size_t i = 0; i < step_of.size(); ++i) {
    const Operation& operation = operations.all[i];
    const Timeline::Span* launch = launch_of(operation, timeline);
    if (launch == nullptr) continue;
    if (!operation.is_copy) launched += operation.length();
    const auto range = finger.partition_point(
        ranges, [&](const Timeline::Span& one) { return one.end <= launch->start; });
    if (range == ranges.end() || range->start > launch->start ||
        timeline.threads[range->thread].pid != timeline.threads[launch->thread].pid) {
      continue;
    }
    step_of[i] = static_cast<uint32_t>(range - ranges.begin());
    if (operation.is_copy) continue;
    inside += operation.length();
    ++kernels[step_of[i]];
  }
  if (inside == 0 ||
      static_cast<double>(inside) < kLeastShareOfLoop * static_cast<double>(launched)) {
    return {};
  }

  std::vector<uint32_t> number(ranges.size(), kNoRow);
  std::vector<uint32_t> used;
  for (uint32_t range = 0; range < ranges.size(); ++range) {
    if (kernels[range] > 0) used.push_back(range);
  }
  // A profiler that stops early records only the beginning of its last step.
  const auto is_far_longer = [&](uint32_t range) {
    return kernels[range] > 2 * kernels[used.back()];
  };
  if (used.size() > 1 && std::all_of(used.begin(), used.end() - 1, is_far_longer)) used.pop_back();
  for (uint32_t step = 0; step < used.size(); ++step) number[used[step]] = step;
  for (uint32_t& step : step_of) step = step == kNoRow ? kNoRow : number[step];
  return step_of;
}

/// The sequence is that of a GPU's kernels, and a place is an index of it.
class LaunchSequence {
 public:
  LaunchSequence(const GpuOperations& operations, const std::vector<std::string>& collectives)
      : operations_(operations), kernels_(operations.recording->shapes.kernels().size()) {
    // Collectives wait for other ranks, and on streams of their own, so they keep to no order.
    const auto is_left_out = mapped(operations.recording->shapes.kernels(), [&](const auto& name) {
      return is_collective(name, collectives);
    });
    sequence_.reserve(operations.all.size());
    for (uint32_t i = 0; i < operations.all.size(); ++i) {
      const Operation& operation = operations.all[i];
      if (operation.is_copy) continue;
      const uint32_t name = operations.name_of(operation);
      if (is_left_out[name]) continue;
      kernels_[name].places.push_back(static_cast<uint32_t>(sequence_.size()));
      kernels_[name].time += static_cast<double>(operation.length());
      time_ += static_cast<double>(operation.length());
      sequence_.push_back(i);
    }
  }

  /// Gives the operation at which each step starts, and last the one before which they end.
  std::vector<size_t> boundaries() const {
    std::map<size_t, std::vector<const Kernel*>> by_count;
    for (const Kernel& kernel : kernels_) {
      if (kernel.places.size() >= kLeastIterations) {
        by_count[kernel.places.size()].push_back(&kernel);
      }
    }
    for (auto& [count, kernels] : by_count) {
      std::erase_if(kernels, [](const Kernel* kernel) { return !recurs_evenly(kernel->places); });
      double time = 0;
      for (const Kernel* kernel : kernels) time += kernel->time;
      const double share =
          static_cast<double>(count * kernels.size()) / static_cast<double>(sequence_.size());
      const bool are_many = kernels.size() > 1 && share >= kLeastDispatchesOfOuterLoop;
      if (kernels.empty() || (time < kLeastTimeOfOuterLoop * time_ && !are_many)) continue;
      const auto first = [](const Kernel* kernel) { return kernel->places.front(); };
      const std::vector<uint32_t> places =
          starts_around(std::ranges::min(kernels, {}, first)->places);
      if (!is_main_loop(places)) continue;
      auto operations = mapped(std::span(places).first(places.size() - 1),
                               [&](uint32_t place) { return size_t{sequence_[place]}; });
      // Collectives after the last step may wait for the other ranks to exit.
      operations.push_back(sequence_[places.back() - 1] + 1);
      return operations;
    }
    return {};
  }

 private:
  struct Kernel {
    std::vector<uint32_t> places;
    double time = 0;
  };

  const Operation& at(size_t place) const { return operations_.all[sequence_[place]]; }
  uint32_t name_at(size_t place) const { return operations_.name_of(at(place)); }

  /// The first iteration may also set things up, so it is passed over where there are enough.
  static bool recurs_evenly(const std::vector<uint32_t>& places) {
    std::vector<double> distances;
    for (size_t i = places.size() > kLeastIterations ? 2 : 1; i < places.size(); ++i) {
      distances.push_back(places[i] - places[i - 1]);
    }
    const double usual = median_in_place(distances);
    const auto alike = std::ranges::count_if(distances, [&](double distance) {
      return std::abs(distance - usual) <= kMostDifference * usual;
    });
    // One kernel that is launched again and again is no program with steps.
    return usual > 1 &&
           static_cast<double>(alike) >= kLeastAlikeShare * static_cast<double>(distances.size());
  }

  /// An iteration begins as far before its anchor as the first has the same kernels as the last.
  /// The final place ends the last iteration that is whole.
  std::vector<uint32_t> starts_around(std::vector<uint32_t> anchors) const {
    const uint32_t length = anchors.back() - anchors[anchors.size() - 2];
    uint32_t shortest = length;
    for (size_t i = 1; i < anchors.size(); ++i) {
      shortest = std::min(shortest, anchors[i] - anchors[i - 1]);
    }
    uint32_t lead = 0;
    while (lead < anchors.front() && lead + 1 < shortest &&
           name_at(anchors.front() - lead - 1) == name_at(anchors.back() - lead - 1)) {
      ++lead;
    }
    for (uint32_t& anchor : anchors) anchor -= lead;
    const auto left = static_cast<uint32_t>(sequence_.size() - anchors.back());
    if (left >= (1 - kMostDifference) * length) {
      anchors.push_back(anchors.back() + std::min(left, length));
    }
    return anchors;
  }

  /// The layers of a model repeat too, but a step never ends within one launch of a graph.
  bool is_main_loop(const std::vector<uint32_t>& places) const {
    const Timeline::Span* call = operations_.call_of(at(places[1]));
    if (call != nullptr && call == operations_.call_of(at(places[1] - 1))) return false;
    double time = 0;
    for (size_t place = places.front(); place < places.back(); ++place) {
      time += static_cast<double>(at(place).length());
    }
    return time >= kLeastShareOfLoop * time_;
  }

  const GpuOperations& operations_;
  /// These index GpuOperations::all.
  std::vector<uint32_t> sequence_;
  std::vector<Kernel> kernels_;
  double time_ = 0;
};

}  // namespace

std::vector<uint32_t> steps_from_markers(const GpuOperations& operations,
                                         const std::vector<std::string>& globs) {
  if (operations.timeline().ranges.empty()) return {};
  const std::vector<std::string> lower_names = mapped(operations.timeline().names.all(), to_lower);
  for (const std::string& glob : globs) {
    const std::vector<Timeline::Span> ranges = ranges_matching(operations, lower_names, glob);
    if (ranges.empty()) continue;
    if (std::vector<uint32_t> steps = steps_within(ranges, operations); !steps.empty()) {
      return steps;
    }
  }
  return {};
}

std::vector<uint32_t> steps_from_launches(const GpuOperations& operations,
                                          const std::vector<std::string>& collectives) {
  const std::vector<size_t> boundaries = LaunchSequence(operations, collectives).boundaries();
  if (boundaries.empty()) return {};
  std::vector<uint32_t> step_of(operations.all.size(), kNoRow);
  for (uint32_t step = 0; step + 1 < boundaries.size(); ++step) {
    std::fill(step_of.data() + boundaries[step], step_of.data() + boundaries[step + 1], step);
  }
  return step_of;
}

}  // namespace ridge::analysis
