// The readers of all trace formats gather their events with these types, and get a timeline.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/read_options.h"
#include "import/runs/run.h"
#include "import/runs/run_builder.h"
#include "import/runs/run_merging.h"
#include "import/trace/interval.h"
#include "import/trace/numbering.h"
#include "model/copy_kind.h"

namespace ridge::import {

/// A trace, or a part of one, whose kernels and copies are not yet linked to the calls that made
/// them. Correlation ids do that, and are unique within a process.
struct Trace {
  Run run{.role = Run::Role::kTiming, .tables = {SampleTable()}, .timeline = Timeline()};
  /// The correlation id of each of the timeline's events.
  std::vector<int64_t> kernel_ids;
  std::vector<int64_t> copy_ids;
  std::vector<int64_t> call_ids;
  std::vector<int64_t> range_ids;
  /// Copies, calls and ranges that were left out because their times cannot be right.
  size_t untimed_events = 0;
  TimelinePlaces places;

  /// Calls `visit` with each of the long lists, and the same list of `other`.
  void for_each_list(const Trace& other, const auto& visit) {
    visit(run.tables.front().samples, other.run.tables.front().samples);
    visit(run.timeline->kernels, other.run.timeline->kernels);
    visit(run.timeline->calls, other.run.timeline->calls);
    visit(kernel_ids, other.kernel_ids);
    visit(call_ids, other.call_ids);
  }

  void append(Trace other);
  /// Gives pids to the processes of files that name a process otherwise than by its pid.
  void rename_processes(const std::map<int64_t, int64_t>& pids);

  Interval correlation_ids() const;
  /// Returns what it adds to the memory in use.
  ReadMonitor::Step size() const;

  Run link(std::string name) &&;
};

/// Returns whether a dispatch has the times that a timeline needs.
inline bool has_times(const Dispatch& dispatch) {
  // Far beyond any clock, and low enough that the end does not overflow.
  constexpr double kLatest = 0x1p62;
  return dispatch.start >= 0 && dispatch.duration > 0 &&
         static_cast<double>(dispatch.start) + dispatch.duration < kLatest;
}

/// Returns the time from the first start to the last end of all that a run recorded.
Interval time_span(const Run& run);

/// Drops the timeline of a run whose kernels did not run as they would alone.
void drop_timeline(Run& run);

/// When an event happened, and in what context.
struct Occurrence {
  int64_t process = 0;
  int64_t correlation = kUnknown;
  int64_t start = kUnknown;
  int64_t end = kUnknown;
};

struct TracedKernel {
  DispatchRecord dispatch;
  int64_t correlation = kUnknown;
  int64_t stream = kUnknown;
  int64_t queue = kUnknown;
};

/// This is a kernel whose shape the builder already has.
struct TracedSample {
  const Sample& sample;
  int64_t correlation = kUnknown;
  int64_t stream = kUnknown;
  int64_t queue = kUnknown;
};

struct TracedCopy {
  Occurrence at;
  Timeline::CopyKind kind = Timeline::CopyKind::kOther;
  int64_t source_gpu = kUnknown;
  int64_t destination_gpu = kUnknown;
  int64_t stream = kUnknown;
  int64_t queue = kUnknown;
  int64_t bytes = kUnknown;
};

/// A call, or a marker range.
struct TracedSpan {
  Occurrence at;
  int64_t thread = kUnknown;
  /// rocprofv3's name for the kind of record, in either case: "HIP_RUNTIME_API", "marker_api".
  std::string_view domain;
  std::string_view name;
};

/// Gathers events in any order.
class TraceBuilder {
 public:
  void add(const TracedKernel& kernel);
  void add(const TracedSample& kernel);
  void add(const TracedCopy& copy);
  void add(const TracedSpan& span);

  Shapes& shapes() { return trace_.run.shapes; }
  /// Returns the dispatches so far.
  const Run& run() const { return trace_.run; }
  /// Returns what was added since the last call, from this many bytes of a file.
  ReadMonitor::Step growth(uint64_t file_bytes);

  Trace finish() &&;

 private:
  bool is_timed(const Occurrence& at);

  Trace trace_;
  Numbering<Timeline::Thread> threads_;
  Numbering<Timeline::Stream> streams_;
  ReadMonitor::Step reported_;
};

}  // namespace ridge::import
