#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/column.h"

namespace ridge {

// What a trace says of the GPUs' time. docs/timelines.md defines the terms. Times are nanoseconds,
// and moments count from the first kernel or copy of the rank.

/// The percentage that is busy of each of many equal parts of a GPU's active span.
using BusyBins = std::vector<double>;

/// A stretch in which a GPU ran no kernel.
struct GapReport {
  int64_t start = 0;
  int64_t duration = 0;
  /// As CauseReport::name.
  std::string cause;
  /// "start_up", "wind_down", "first_launch" or "one_off" if the steady span leaves it out.
  std::string set_aside;
  /// The host call that covers most of it, or empty, and how much it covers.
  std::string call;
  int64_t call_ns = 0;
  /// The innermost marker range that covers at least half of it, or empty.
  std::string marker;
  /// Short names of the kernels on either side.
  std::string after;
  std::string before;
};

/// The gaps of the steady span that have one cause.
struct CauseReport {
  /// One of those in docs/timelines.md. For "collectives", the gaps are their launches, and the
  /// time that in which they ran alone.
  std::string name;
  size_t gaps = 0;
  int64_t total_ns = 0;
  /// Of the steady span.
  double percent = 0;
  /// The host call that these gaps are most put down to, or empty.
  std::string call;
};

/// A GPU's time without start-up and one-off pauses.
struct SteadySpan {
  int64_t span_ns = 0;
  int64_t kernel_ns = 0;
  double kernel_percent = kAbsent;
  size_t launches = 0;
  /// Launches of a kernel that had run before.
  size_t repeats = 0;
  /// The longest first. With the kernels they fill the span.
  std::vector<CauseReport> causes;
};

/// From the start of the launching call to the start of the kernel.
struct LaunchDelays {
  size_t launches = 0;
  double median = kAbsent;
  double max = kAbsent;
};

struct StreamReport {
  /// "stream 2", "queue 1 of process 717".
  std::string name;
  size_t kernels = 0;
  size_t copies = 0;
  int64_t busy_ns = 0;
  /// Of the GPU's active span.
  double busy_percent = kAbsent;
  BusyBins bins;
};

/// The copies of one direction.
struct CopyReport {
  /// "host_to_device".
  std::string kind;
  size_t copies = 0;
  int64_t total_ns = 0;
  /// Absent unless the trace has the size of each.
  double bytes = kAbsent;
  double gb_per_second = kAbsent;
};

struct GpuTimeline {
  int64_t gpu = 0;
  std::optional<int64_t> rank;

  /// The active span: from the start of the first kernel or copy to the end of the last.
  int64_t start = 0;
  int64_t span_ns = 0;
  /// How long at least one ran: a kernel or copy, a kernel, a copy.
  int64_t busy_ns = 0;
  int64_t kernel_ns = 0;
  int64_t copy_ns = 0;
  double busy_percent = kAbsent;
  /// How long kernels ran beside those of another stream, and copies beside kernels.
  int64_t stream_overlap_ns = 0;
  int64_t copy_overlap_ns = 0;

  SteadySpan steady;
  /// Of launches into an idle stream, and of those that were queued behind earlier work.
  LaunchDelays latency;
  LaunchDelays queued;
  /// The longest few of each, longest first.
  std::vector<GapReport> gaps;
  std::vector<StreamReport> streams;
  size_t stream_count = 0;
  std::vector<CopyReport> copies;
  BusyBins kernel_bins;
  BusyBins copy_bins;

  /// "GPU 2", "GPU 0 of rank 3".
  std::string label() const;
};

/// The host calls of one function that no other call encloses.
struct CallReport {
  std::string name;
  size_t calls = 0;
  int64_t total_ns = 0;
};

/// A kernel's launches from one range, but not from the ranges inside it.
struct MarkerKernel {
  std::string name;
  std::string short_name;
  size_t dispatches = 0;
  int64_t total_ns = 0;
};

/// The marker ranges of one name.
struct MarkerReport {
  std::string name;
  size_t ranges = 0;
  int64_t host_ns = 0;
  /// The kernels launched inside them, whenever they ran.
  size_t dispatches = 0;
  int64_t kernel_ns = 0;
  /// Without those of the ranges inside.
  int64_t own_kernel_ns = 0;
  /// The longest few.
  std::vector<MarkerKernel> kernels;
};

struct TimelineFinding {
  std::string rule;
  std::string evidence;
  std::string remedy;
  /// As CauseReport::call.
  std::string call;
};

/// Whether the kernels are worth tuning yet.
struct TimelineVerdict {
  /// "gpu_bound", "mixed", "host_bound", "communication_bound", "incomplete" or
  /// "too_few_launches".
  std::string classification;
  std::string title;
  std::string evidence;
  /// The gain if the same kernels ran with no gaps in the steady span.
  double max_speedup = kAbsent;
  /// The weightiest first.
  std::vector<TimelineFinding> findings;

  /// Whether something else must be put right before the kernels are worth tuning.
  bool kernels_can_wait() const {
    return classification == "host_bound" || classification == "communication_bound";
  }
};

struct TimelineReport {
  /// By rank and number. Never empty.
  std::vector<GpuTimeline> gpus;
  /// The index of the GPU that computed for longest, which the verdict is about.
  size_t busiest = 0;
  TimelineVerdict verdict;
  /// The longest few, over all ranks, and how many there are.
  std::vector<CallReport> calls;
  size_t call_count = 0;
  std::vector<MarkerReport> markers;
  size_t marker_count = 0;
};

}  // namespace ridge
