#include "import/runs/time_checks.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

/// A spreadsheet keeps 15 digits, so it rounds timestamps from here on.
constexpr int64_t kFirstRounded = 1'000'000'000'000'000;
/// No GPU's clock is nearly as coarse.
constexpr int64_t kCoarsestTick = 10'000;
/// A time of fewer steps may be off by more than 5%.
constexpr int64_t kLeastSteps = 20;

/// The profiler moves times to fit the host's clock. On MI200 and MI350X, that was seen to make
/// neighbours overlap by up to 0.6 us.
constexpr int64_t kMostSkewNs = 5'000;
/// An overlap of a smaller share of the shorter dispatch changes nothing that matters.
constexpr double kMostSkewShare = 0.02;
/// HIP sets a barrier between the dispatches of a queue. OpenMP's runtime does not, so its kernels
/// do run together.
constexpr std::string_view kOpenMpKernel = "__omp_offloading";

int64_t end_of(const Dispatch& dispatch) {
  return dispatch.start + static_cast<int64_t>(dispatch.duration);
}

/// The step to which all the run's timestamps were rounded, or 1.
int64_t rounding_step(const Run& run) {
  int64_t step = kFirstRounded;
  int64_t latest = 0;
  bool has_instant = false;
  for (const Sample& sample : all_samples(run)) {
    const bool is_instant = sample.dispatch.start >= 0 && sample.dispatch.duration == 0;
    if (!is_instant && !has_times(sample.dispatch)) continue;
    has_instant |= is_instant;
    const int64_t end = end_of(sample.dispatch);
    while (sample.dispatch.start % step != 0 || end % step != 0) step /= 10;
    if (step == 1) return step;
    latest = std::max(latest, end);
  }
  // Numbers that were once saved as 8.10970E+14 have few digits left, and many become equal.
  if (has_instant && step >= kCoarsestTick) return step;
  int64_t last_digit_kept = 1;
  for (; latest >= kFirstRounded; latest /= 10) last_digit_kept *= 10;
  return step >= last_digit_kept ? last_digit_kept : 1;
}

/// A dispatch that is too short for the step takes the others of its shape with it, since those
/// that were rounded up would be left.
void remove_rounded_times(Run& run) {
  const int64_t step = rounding_step(run);
  if (step == 1) return;
  std::vector<bool> is_too_short(run.shapes.size());
  for (const auto& [process, dispatch, queue] : all_samples(run)) {
    if (dispatch.duration >= 0 && dispatch.duration < static_cast<double>(kLeastSteps * step)) {
      is_too_short[dispatch.shape] = true;
    }
  }
  for (auto& [process, dispatch, queue] : all_samples(run)) {
    if (is_too_short[dispatch.shape] && dispatch.duration > 0) dispatch.duration = kAbsent;
  }
}

/// The timed dispatches of each queue and stream that runs one at a time.
auto find_queues(Run& run) {
  std::vector<uint8_t> may_overlap(run.shapes.size());
  for (size_t shape = 0; shape < may_overlap.size(); ++shape) {
    may_overlap[shape] = run.shapes.kernel_name(shape).starts_with(kOpenMpKernel);
  }
  std::map<Timeline::Stream, std::vector<Dispatch*>> by_queue;
  auto last = by_queue.end();
  const auto add = [&](const Timeline::Stream& place, Dispatch& dispatch) {
    if (place.queue == kUnknown || !has_times(dispatch) || may_overlap[dispatch.shape] != 0) return;
    if (last == by_queue.end() || last->first != place) last = by_queue.try_emplace(place).first;
    last->second.push_back(&dispatch);
  };
  if (run.timeline) {
    for (const Timeline::Kernel& kernel : run.timeline->kernels) {
      add(run.timeline->streams[kernel.stream],
          run.tables.front().samples[kernel.dispatch].dispatch);
    }
  } else {
    for (auto& [process, dispatch, queue] : all_samples(run)) {
      add({.pid = process, .gpu = run.shapes[dispatch.shape].gpu, .queue = queue}, dispatch);
    }
  }
  return by_queue;
}

bool overlaps(const Dispatch& earlier, const Dispatch& later) {
  const bool is_repeated_row = earlier.id == later.id;
  const int64_t shared = std::min(end_of(earlier), end_of(later)) - later.start;
  const bool is_around = end_of(earlier) - end_of(later) > kMostSkewNs;
  return !is_repeated_row &&
         (is_around || (shared > kMostSkewNs &&
                        static_cast<double>(shared) >
                            kMostSkewShare * std::min(earlier.duration, later.duration)));
}

struct Overlaps {
  size_t shortened = 0;
  size_t removed = 0;
};

/// A dispatch cannot start before the one ahead of it has ended, so an early start is put there. If
/// it also ends first, nothing tells when the one ahead did end.
void separate(std::vector<Dispatch*> queue, Overlaps& found) {
  const auto order = [](const Dispatch* one) { return std::pair(one->start, one->id); };
  if (!std::ranges::is_sorted(queue, {}, order)) std::ranges::sort(queue, {}, order);
  std::vector<Dispatch*> kept;
  kept.reserve(queue.size());
  for (Dispatch* next : queue) {
    while (!kept.empty() && end_of(*kept.back()) >= end_of(*next) &&
           overlaps(*kept.back(), *next)) {
      kept.back()->duration = kRefuted;
      kept.pop_back();
      ++found.removed;
    }
    if (!kept.empty() && overlaps(*kept.back(), *next)) {
      const int64_t start = end_of(*kept.back());
      next->duration = static_cast<double>(end_of(*next) - start);
      next->start = start;
      ++found.shortened;
    }
    kept.push_back(next);
  }
}

void separate_overlaps(Run& run) {
  Overlaps found;
  for (auto& [place, queue] : find_queues(run)) separate(std::move(queue), found);
  std::vector<std::string> steps;
  if (found.shortened > 0) {
    steps.push_back(fmt::format("Timed {} from the end of the one before.",
                                count_of(found.shortened, "dispatch")));
  }
  if (found.removed > 0) {
    steps.push_back(fmt::format("Left out the time of {} that ended after a later one.",
                                count_of(found.removed, "dispatch")));
  }
  if (steps.empty()) return;
  run.notes.push_back(
      {NoteCode::times_overlap,
       fmt::format("Times in {} overlap on a queue that runs one kernel at a time. {}", run.name,
                   join(steps, " "))});
}

}  // namespace

void check_times(Run& run) {
  remove_rounded_times(run);
  separate_overlaps(run);
  if (!run.timeline) return;
  std::erase_if(run.timeline->kernels, [&](const Timeline::Kernel& kernel) {
    return !has_times(run.tables.front().samples[kernel.dispatch].dispatch);
  });
}

}  // namespace ridge::import
