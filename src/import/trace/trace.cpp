#include "import/trace/trace.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/finger.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::import {
namespace {

using CopyKind = Timeline::CopyKind;

constexpr auto kIdLists =
    std::array{&Trace::kernel_ids, &Trace::copy_ids, &Trace::call_ids, &Trace::range_ids};

/// ROCTx functions that mark nothing are recorded among the markers, under their own names.
bool is_range(const TracedSpan& span) {
  constexpr auto kControls =
      std::to_array<std::string_view>({"roctxGetThreadId", "roctxProfiler", "roctxName"});
  return (span.domain.starts_with("MARKER") || span.domain.starts_with("marker")) &&
         std::ranges::none_of(kControls, [&](auto name) { return span.name.starts_with(name); });
}

/// Finds calls or ranges by process and correlation id.
class SpanIndex {
 public:
  SpanIndex(const Timeline& timeline, const std::vector<Timeline::Span>& spans,
            std::vector<int64_t> ids)
      : ids_(std::move(ids)) {
    const auto of_thread = mapped(
        timeline.threads, [&](const Timeline::Thread& thread) { return &by_process_[thread.pid]; });
    for (uint32_t i = 0; i < spans.size(); ++i) {
      if (ids_[i] > 0) of_thread[spans[i].thread]->push_back(i);
    }
    const auto id_of = [&](uint32_t span) { return ids_[span]; };
    for (auto& [process, own] : by_process_) {
      if (!std::ranges::is_sorted(own, {}, id_of)) std::ranges::stable_sort(own, {}, id_of);
    }
  }

  uint32_t find(int64_t process, int64_t id) {
    const auto of_process = by_process_.find(process);
    if (of_process == by_process_.end()) return kNoRow;
    const std::vector<uint32_t>& own = of_process->second;
    // Kernels come nearly in the order of their calls.
    const auto found = finger_.partition_point(own, [&](uint32_t span) { return ids_[span] < id; });
    return found != own.end() && ids_[*found] == id ? *found : kNoRow;
  }

 private:
  std::vector<int64_t> ids_;
  /// Each process has its spans in the order of their ids.
  std::map<int64_t, std::vector<uint32_t>> by_process_;
  Finger finger_;
};

/// Where HSA is traced, work has the id of the HSA call that passed it on. The program's own call
/// is the one around that, which is also what a trace without HSA names.
void link_to_outer_calls(Timeline& timeline) {
  const auto is_hsa =
      mapped(timeline.names.all(), [](auto& name) { return name.starts_with("hsa_"); });
  if (!contains(is_hsa, true)) return;

  const std::vector<Timeline::Span>& calls = timeline.calls;
  const auto place = [&](uint32_t call) {
    return std::pair(calls[call].thread, calls[call].start);
  };
  std::vector<uint32_t> outer;
  for (uint32_t call = 0; call < calls.size(); ++call) {
    if (!is_hsa[calls[call].name]) outer.push_back(call);
  }
  std::ranges::sort(outer, {}, place);
  const auto relink = [&](uint32_t& call) {
    if (call == kNoRow || !is_hsa[calls[call].name]) return;
    const auto later = std::ranges::upper_bound(outer, place(call), {}, place);
    if (later == outer.begin()) return;
    const Timeline::Span& before = calls[later[-1]];
    if (before.thread == calls[call].thread && before.end >= calls[call].end) call = later[-1];
  };
  for (Timeline::Kernel& kernel : timeline.kernels) relink(kernel.call);
  for (Timeline::Copy& copy : timeline.copies) relink(copy.call);
}

}  // namespace

void Trace::append(Trace other) {
  append_run(run, std::move(other.run), places);
  for (const auto ids : kIdLists) move_to_end(this->*ids, std::move(other.*ids));
  untimed_events += other.untimed_events;
}

void Trace::rename_processes(const std::map<int64_t, int64_t>& pids) {
  const auto rename = [&](int64_t& process) {
    if (const auto pid = pids.find(process); pid != pids.end()) process = pid->second;
  };
  for (Sample& sample : run.tables.front().samples) rename(sample.process);
  for (Timeline::Thread& thread : run.timeline->threads) rename(thread.pid);
  for (Timeline::Stream& stream : run.timeline->streams) rename(stream.pid);
  places = {};
}

Interval Trace::correlation_ids() const {
  Interval all;
  for (const auto ids : kIdLists) {
    for (const int64_t id : this->*ids) all.include(id);
  }
  return all;
}

ReadMonitor::Step Trace::size() const {
  constexpr size_t kValuesPerEvent = (sizeof(Timeline::Copy) + sizeof(int64_t)) / sizeof(int32_t);
  return {.dispatches = count_samples(run),
          .values = (copy_ids.size() + call_ids.size() + range_ids.size()) * kValuesPerEvent};
}

Run Trace::link(std::string name) && {
  Timeline& timeline = *run.timeline;
  SpanIndex calls(timeline, timeline.calls, std::move(call_ids));
  SpanIndex ranges(timeline, timeline.ranges, std::move(range_ids));
  for (size_t i = 0; i < timeline.kernels.size(); ++i) {
    Timeline::Kernel& kernel = timeline.kernels[i];
    const int64_t process = timeline.streams[kernel.stream].pid;
    kernel.call = calls.find(process, kernel_ids[i]);
    if (kernel.call == kNoRow) kernel.range = ranges.find(process, kernel_ids[i]);
  }
  for (size_t i = 0; i < timeline.copies.size(); ++i) {
    Timeline::Copy& copy = timeline.copies[i];
    copy.call = calls.find(timeline.streams[copy.stream].pid, copy_ids[i]);
  }
  link_to_outer_calls(timeline);
  if (untimed_events > 0) {
    run.notes.push_back({NoteCode::untimed_events,
                         fmt::format("{}: left out {} of copies, calls or ranges, with times that "
                                     "are absent, rounded or reversed.",
                                     name, count_of(untimed_events, "record"))});
  }
  run.name = std::move(name);
  return std::move(run);
}

Interval time_span(const Run& run) {
  Interval span;
  for (const auto& [process, dispatch, queue] : all_samples(run)) {
    if (!has_times(dispatch)) continue;
    span.include({dispatch.start, dispatch.start + static_cast<int64_t>(dispatch.duration)});
  }
  if (!run.timeline) return span;
  const auto include = [&](const auto& events) {
    for (const auto& event : events) span.include({event.start, event.end});
  };
  include(run.timeline->copies);
  include(run.timeline->calls);
  include(run.timeline->ranges);
  return span;
}

void drop_timeline(Run& run) {
  run.role = Run::Role::kCounting;
  run.timeline.reset();
}

void TraceBuilder::add(const TracedKernel& kernel) {
  add(TracedSample{kernel.dispatch.to_sample(shapes()), kernel.correlation, kernel.stream,
                   kernel.queue});
}

void TraceBuilder::add(const TracedSample& kernel) {
  const Sample& sample = kernel.sample;
  std::vector<Sample>& samples = trace_.run.tables.front().samples;
  if (has_times(sample.dispatch)) {
    trace_.run.timeline->kernels.push_back(
        {.dispatch = static_cast<uint32_t>(samples.size()),
         .stream = streams_(
             {sample.process, shapes()[sample.dispatch.shape].gpu, kernel.stream, kernel.queue})});
    trace_.kernel_ids.push_back(kernel.correlation);
  }
  samples.push_back(sample);
}

void TraceBuilder::add(const TracedCopy& copy) {
  if (!is_timed(copy.at)) return;
  int64_t gpu = copy.kind == CopyKind::kHostToDevice ? copy.destination_gpu : copy.source_gpu;
  if (copy.kind == CopyKind::kHostToHost) gpu = kUnknown;
  trace_.run.timeline->copies.push_back(
      {.start = copy.at.start,
       .end = copy.at.end,
       .bytes = std::max(copy.bytes, kUnknown),
       .stream = streams_({copy.at.process, gpu, copy.stream, copy.queue}),
       .kind = copy.kind});
  trace_.copy_ids.push_back(copy.at.correlation);
}

void TraceBuilder::add(const TracedSpan& span) {
  if (!is_timed(span.at)) return;
  Timeline& timeline = *trace_.run.timeline;
  const bool is_call = !is_range(span);
  std::vector<Timeline::Span>& spans = is_call ? timeline.calls : timeline.ranges;
  spans.push_back({span.at.start, span.at.end,
                   timeline.names.intern(is_call ? trim(span.name) : span.name),
                   threads_({span.at.process, span.thread})});
  (is_call ? trace_.call_ids : trace_.range_ids).push_back(span.at.correlation);
}

bool TraceBuilder::is_timed(const Occurrence& at) {
  if (at.start >= 0 && at.end >= at.start) return true;
  ++trace_.untimed_events;
  return false;
}

ReadMonitor::Step TraceBuilder::growth(uint64_t file_bytes) {
  const ReadMonitor::Step before = std::exchange(reported_, trace_.size());
  return {.file_bytes = file_bytes,
          .dispatches = reported_.dispatches - before.dispatches,
          .values = reported_.values - before.values};
}

Trace TraceBuilder::finish() && {
  trace_.run.timeline->threads = std::move(threads_).items();
  trace_.run.timeline->streams = std::move(streams_).items();
  return std::move(trace_);
}

}  // namespace ridge::import
