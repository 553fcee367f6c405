#include "collect/nvidia/timeline.h"

#include <map>
#include <unordered_map>
#include <utility>

namespace ridge::collect::nvidia {
namespace {

Timeline::CopyKind kind_of(protocol::Copy::Way way) {
  using enum protocol::Copy::Way;
  using Kind = Timeline::CopyKind;
  switch (way) {
    case kToDevice:
      return Kind::kHostToDevice;
    case kToHost:
      return Kind::kDeviceToHost;
    case kWithinDevices:
      return Kind::kDeviceToDevice;
    case kWithinHost:
      return Kind::kHostToHost;
    case kFill:
      return Kind::kFill;
    default:
      return Kind::kOther;
  }
}

/// CUPTI gives 0 for a time that it does not know.
bool is_timed(uint64_t start, uint64_t end) { return start != 0 && end >= start; }

/// Adds the events of one process.
class ProcessEvents {
 public:
  ProcessEvents(const ProcessLog& log, std::span<const Gpu> gpus, Timeline& timeline)
      : log_(log), gpus_(gpus), timeline_(timeline) {}

  void add_calls() {
    for (const protocol::Call& call : log_.calls) {
      if (!is_timed(call.start_ns, call.end_ns)) continue;
      const auto index = static_cast<uint32_t>(timeline_.calls.size());
      timeline_.calls.push_back(span(call.start_ns, call.end_ns, call.function, call.thread));
      // Of the runtime's call and the driver's inside it, the program made the earlier.
      uint32_t& outer = call_by_id_.try_emplace(call.id, index).first->second;
      if (timeline_.calls[index].start < timeline_.calls[outer].start) outer = index;
    }
  }

  /// A range that lacks either end is left out.
  void add_ranges() {
    using Edge = protocol::Marker::Edge;
    std::unordered_map<uint32_t, uint64_t> ends;
    for (const protocol::Marker& marker : log_.markers) {
      if (marker.edge == Edge::kEnd) ends[marker.id] = marker.time_ns;
    }
    for (const protocol::Marker& marker : log_.markers) {
      if (marker.edge == Edge::kEnd) continue;
      const uint64_t end = marker.edge == Edge::kInstant ? marker.time_ns : ends[marker.id];
      if (!is_timed(marker.time_ns, end)) continue;
      timeline_.ranges.push_back(span(marker.time_ns, end, marker.text, marker.thread));
    }
  }

  void add_copies() {
    for (const protocol::Copy& copy : log_.copies) {
      if (!is_timed(copy.start_ns, copy.end_ns)) continue;
      timeline_.copies.push_back({static_cast<int64_t>(copy.start_ns),
                                  static_cast<int64_t>(copy.end_ns),
                                  static_cast<int64_t>(copy.bytes), stream(copy.gpu, copy.stream),
                                  call(copy.call), kind_of(copy.way)});
    }
  }

  void add_kernel(const protocol::Dispatch& record, uint32_t dispatch) {
    timeline_.kernels.push_back({dispatch, stream(record.gpu, record.stream), call(record.call)});
  }

 private:
  Timeline::Span span(uint64_t start, uint64_t end, uint32_t text, uint32_t thread) {
    const auto [known, added] = threads_.try_emplace(thread, timeline_.threads.size());
    if (added) timeline_.threads.push_back({log_.pid, thread});
    return {static_cast<int64_t>(start), static_cast<int64_t>(end),
            timeline_.names.intern(log_.text(text)), known->second};
  }

  uint32_t stream(uint32_t gpu, uint32_t id) {
    const auto [known, added] = streams_.try_emplace({gpu, id}, timeline_.streams.size());
    if (added) timeline_.streams.push_back({log_.pid, gpu_number(gpu, log_, gpus_), id});
    return known->second;
  }

  uint32_t call(uint32_t id) const {
    const auto found = call_by_id_.find(id);
    return found != call_by_id_.end() ? found->second : kNoRow;
  }

  const ProcessLog& log_;
  std::span<const Gpu> gpus_;
  Timeline& timeline_;
  std::map<uint32_t, uint32_t> threads_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> streams_;
  std::unordered_map<uint32_t, uint32_t> call_by_id_;
};

}  // namespace

Timeline to_timeline(const Execution& execution, std::span<const ProcessLog> logs,
                     std::span<const Gpu> gpus) {
  Timeline timeline;
  uint32_t dispatch = 0;
  for (const ProcessLog& log : logs) {
    ProcessEvents events(log, gpus, timeline);
    events.add_calls();
    events.add_ranges();
    events.add_copies();
    for (const protocol::Dispatch& record : log.dispatches) {
      if (execution.samples[dispatch].dispatch.start != kUnknown) {
        events.add_kernel(record, dispatch);
      }
      ++dispatch;
    }
  }
  return timeline;
}

}  // namespace ridge::collect::nvidia
