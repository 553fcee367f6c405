#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/column.h"
#include "report/description/describe.h"

namespace ridge::inline report {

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

  int64_t covered_ns() const { return call.empty() ? kUnknown : call_ns; }
};
RIDGE_DESCRIBE(GapReport, (start, "start_ns"), (duration, "duration_ns"), (cause, kPublic),
               (set_aside, kPublic, kOrNull), (call, kOrNull), (covered_ns, "call_ns", kOrNull),
               (marker, kOrNull), after, before);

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
RIDGE_DESCRIBE(CauseReport, (name, kPublic), gaps, total_ns, percent, (call, kOrNull));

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
RIDGE_DESCRIBE(SteadySpan, span_ns, kernel_ns, kernel_percent, launches, repeats, causes);

/// From the start of the launching call to the start of the kernel.
struct LaunchDelays {
  size_t launches = 0;
  double median = kAbsent;
  double max = kAbsent;

  bool empty() const { return launches == 0; }
};
RIDGE_DESCRIBE(LaunchDelays, launches, median, max);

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
RIDGE_DESCRIBE(StreamReport, (name, kPublic), kernels, copies, busy_ns, busy_percent,
               (bins, kFinite, kRounded));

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
RIDGE_DESCRIBE(CopyReport, (kind, kPublic), copies, total_ns, bytes, gb_per_second);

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
RIDGE_DESCRIBE(GpuTimeline, gpu, rank, (start, "start_ns"), span_ns, busy_ns, busy_percent,
               kernel_ns, copy_ns, stream_overlap_ns, copy_overlap_ns, steady,
               (latency, "launch_latency_ns", kOrNull), (queued, "queued_ns", kOrNull), gaps,
               stream_count, streams, copies, (kernel_bins, kFinite, kRounded),
               (copy_bins, kFinite, kRounded));

/// The host calls of one function that no other call encloses.
struct CallReport {
  std::string name;
  size_t calls = 0;
  int64_t total_ns = 0;
};
RIDGE_DESCRIBE(CallReport, name, calls, total_ns);

/// A kernel's launches from one range, but not from the ranges inside it.
struct MarkerKernel {
  std::string name;
  std::string short_name;
  size_t dispatches = 0;
  int64_t total_ns = 0;
};
RIDGE_DESCRIBE(MarkerKernel, name, short_name, dispatches, total_ns);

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
RIDGE_DESCRIBE(MarkerReport, name, ranges, host_ns, dispatches, kernel_ns, own_kernel_ns, kernels);

struct TimelineFinding {
  std::string rule;
  std::string evidence;
  std::string remedy;
  /// As CauseReport::call.
  std::string call;
};
RIDGE_DESCRIBE(TimelineFinding, (rule, kPublic), (evidence, kSentence), (remedy, kSentence),
               (call, kOrNull));

BOOST_DEFINE_ENUM_CLASS(TimelineLimit, kGpuBound, kMixed, kHostBound, kCommunicationBound,
                        kIncomplete, kTooFewLaunches)

/// A TimelineVerdict says whether the kernels are worth tuning yet.
struct TimelineVerdict {
  TimelineLimit limit = TimelineLimit::kIncomplete;
  /// This is the name of the limit.
  std::string classification;
  std::string title;
  std::string evidence;
  /// The gain if the same kernels ran with no gaps in the steady span.
  double max_speedup = kAbsent;
  /// The weightiest first.
  std::vector<TimelineFinding> findings;

  /// Whether something else must be put right before the kernels are worth tuning.
  bool kernels_can_wait() const {
    return limit == TimelineLimit::kHostBound || limit == TimelineLimit::kCommunicationBound;
  }
};
RIDGE_DESCRIBE(TimelineVerdict, (classification, kPublic), (title, kSentence),
               (evidence, kSentence), max_speedup, findings);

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

  double gpu_busy_percent() const { return gpus[busiest].busy_percent; }
  double steady_kernel_percent() const { return gpus[busiest].steady.kernel_percent; }
};
RIDGE_DESCRIBE(TimelineReport, gpu_busy_percent, steady_kernel_percent, (verdict, kInline), busiest,
               gpus, call_count, calls, marker_count, markers);

}  // namespace ridge::inline report
