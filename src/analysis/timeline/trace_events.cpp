#include "analysis/timeline/trace_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/timeline/gap_cause.h"
#include "analysis/timeline/operations.h"
#include "analysis/timeline/steady_state.h"
#include "base/text.h"
#include "model/copy_kind.h"
#include "model/launching.h"
#include "model/short_name.h"

namespace ridge::analysis {
namespace {

std::string thread_name(const Timeline::Thread& thread) {
  if (thread.tid > 0) return fmt::format("thread {}", thread.tid);
  return thread.pid == kUnknown ? "" : fmt::format("process {}", thread.pid);
}

/// The host's calls are the first events, so that the index of a call is also that of its event.
class EventLister {
 public:
  EventLister(const Recording& recording, const WorkloadReport& workload,
              const Definitions& definitions)
      : recording_(recording),
        timeline_(*recording.timeline),
        calls_(timeline_, definitions.timeline),
        definitions_(definitions),
        thresholds_(definitions.timeline),
        gpus_(operations_by_gpu(recording)),
        origin_(first_start(gpus_)) {
    for (const KernelReport& kernel : workload.kernels) kernels_.emplace(kernel.name, &kernel);
  }

  TraceEvents list() && {
    trace_.events.resize(timeline_.calls.size());
    for (const auto& [gpu, operations] : gpus_) {
      const size_t first = trace_.events.size();
      add_work(gpu, operations);
      add_gaps(gpu, operations, first);
    }
    add_host();
    return std::move(trace_);
  }

 private:
  uint32_t add_lane(EventLane lane) {
    trace_.lanes.push_back(std::move(lane));
    return static_cast<uint32_t>(trace_.lanes.size() - 1);
  }

  /// Calls `make` only for the first event of this kind that has this number.
  uint32_t name_of(EventKind kind, size_t number, const auto& make) {
    const auto [known, is_new] = names_.try_emplace({kind, number}, trace_.names.size());
    if (is_new) trace_.names.emplace_back(make()).kind = kind;
    return known->second;
  }

  Event event(int64_t start, int64_t end, uint32_t lane, uint32_t name) const {
    return {start - origin_, end - origin_, lane, name};
  }

  EventName shape_name(uint32_t shape) const {
    const std::string& name = recording_.shapes.kernel_name(shape);
    const Launch& launch = recording_.shapes[shape].launch;
    const auto found = kernels_.find(name);
    if (found == kernels_.end()) return {.text = short_kernel_name(name), .launch = launch};
    return {.text = found->second->short_name, .kernel = found->second->index, .launch = launch};
  }

  Event kernel_event(const Operation& operation, uint32_t lane) {
    const Timeline::Kernel& kernel = timeline_.kernels[operation.index];
    const Dispatch& dispatch = recording_.dispatches[kernel.dispatch];
    const auto name = [&] { return shape_name(dispatch.shape); };
    Event one = event(operation.start, operation.end, lane,
                      name_of(EventKind::kKernel, dispatch.shape, name));
    one.value = dispatch.id;
    one.from = kernel.call;
    return one;
  }

  Event copy_event(const Operation& operation, uint32_t lane) {
    const Timeline::Copy& copy = timeline_.copies[operation.index];
    const auto name = [&] { return EventName{.text = to_lower(copy_kind_name(copy.kind))}; };
    Event one = event(operation.start, operation.end, lane,
                      name_of(EventKind::kCopy, static_cast<size_t>(copy.kind), name));
    one.value = copy.bytes;
    one.from = copy.call;
    return one;
  }

  void add_work(int64_t gpu, const GpuOperations& operations) {
    const auto first_stream = static_cast<uint32_t>(trace_.lanes.size());
    for (std::string& name : operations.stream_names()) {
      add_lane({EventKind::kKernel, gpu, std::move(name)});
    }
    const uint32_t copies = add_lane({EventKind::kCopy, gpu});
    for (const Operation& operation : operations.all) {
      trace_.events.push_back(operation.is_copy
                                  ? copy_event(operation, copies)
                                  : kernel_event(operation, first_stream + operation.stream));
    }
  }

  /// The events of the operations begin at `first`.
  void add_gaps(int64_t gpu, const GpuOperations& operations, size_t first) {
    const uint32_t lane = add_lane({EventKind::kGap, gpu});
    const SteadyState state(operations, {operations, definitions_, std::nullopt}, thresholds_);
    GapCauses causes(operations, calls_, thresholds_.most_launch_ns);
    const auto event_of = [&](const Operation* operation) {
      return static_cast<uint32_t>(first + (operation - operations.all.data()));
    };
    operations.for_each_gap([&](const Gap& gap) {
      const Cause cause = causes.diagnose(gap).cause;
      const std::string_view set_aside = state.set_aside(gap);
      const size_t number = reasons_.intern(set_aside) * kCauseCount + static_cast<size_t>(cause);
      const auto name = [&] {
        return EventName{.text = std::string(report::to_string(cause)),
                         .set_aside = std::string(set_aside)};
      };
      Event one = event(gap.start, gap.end, lane, name_of(EventKind::kGap, number, name));
      one.from = event_of(gap.after);
      one.to = event_of(gap.before);
      trace_.events.push_back(one);
    });
  }

  void add_host() {
    const auto first = static_cast<uint32_t>(trace_.lanes.size());
    for (const Timeline::Thread& thread : timeline_.threads) {
      add_lane({.kind = EventKind::kMarker, .name = thread_name(thread)});
      add_lane({.kind = EventKind::kCall, .name = thread_name(thread)});
    }
    for (size_t i = 0; i < timeline_.calls.size(); ++i) {
      const Timeline::Span& call = timeline_.calls[i];
      const auto name = [&] { return EventName{.text = timeline_.names[call.name]}; };
      trace_.events[i] = event(call.start, call.end, first + 2 * call.thread + 1,
                               name_of(EventKind::kCall, call.name, name));
    }
    Names markers;
    for (const Timeline::Span& range : timeline_.ranges) {
      const uint32_t marker = markers.intern(without_serials(timeline_.names[range.name]));
      const auto name = [&] { return EventName{.text = markers[marker]}; };
      trace_.events.push_back(event(range.start, range.end, first + 2 * range.thread,
                                    name_of(EventKind::kMarker, marker, name)));
    }
  }

  const Recording& recording_;
  const Timeline& timeline_;
  HostCalls calls_;
  const Definitions& definitions_;
  Thresholds thresholds_;
  std::map<int64_t, GpuOperations> gpus_;
  int64_t origin_;
  StringMap<const KernelReport*> kernels_;
  /// These are the reasons for which gaps were set aside.
  Names reasons_;
  std::map<std::pair<EventKind, size_t>, uint32_t> names_;
  TraceEvents trace_;
};

}  // namespace

TraceEvents trace_events(const Recording& recording, const WorkloadReport& workload,
                         const Definitions& definitions) {
  return EventLister(recording, workload, definitions).list();
}

}  // namespace ridge::analysis
