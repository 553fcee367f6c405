#include "analysis/timeline/timeline_analysis.h"

#include <cmath>

#include "analysis/timeline/activity.h"
#include "analysis/timeline/classification.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "import/trace/interval.h"

namespace ridge::analysis {
namespace {

constexpr size_t kMostCalls = 100;

/// A process numbers its dispatches without holes, unless a filter or a pause left some out.
double recorded_percent(const Recording& recording) {
  std::map<uint32_t, IdRange> ids_by_process;
  for (const Timeline::Kernel& kernel : recording.timeline->kernels) {
    const Dispatch& dispatch = recording.dispatches[kernel.dispatch];
    IdRange& ids =
        ids_by_process.try_emplace(dispatch.process, dispatch.id, dispatch.id).first->second;
    ids = {std::min(ids.first, dispatch.id), std::max(ids.last, dispatch.id)};
  }
  double launched = 0;
  for (const auto& [process, ids] : ids_by_process) {
    launched += static_cast<double>(ids.last - ids.first) + 1;
  }
  return 100 * static_cast<double>(recording.timeline->kernels.size()) / launched;
}

void mark_timed_work(const GpuOperations& operations, const ProgramSteps& steps, TimedWork& timed) {
  for (size_t i = 0; i < operations.all.size(); ++i) {
    if (!steps.is_timed(i)) continue;
    const Operation& operation = operations.all[i];
    if (operation.is_copy) {
      timed.copies[operation.index] = 1;
    } else {
      timed.dispatches[operations.timeline().kernels[operation.index].dispatch] =
          steps.step_of(i) % 2 == 0 ? 1 : 2;
    }
  }
}

void shorten_names(const KernelNames& names, TimelineReport& report) {
  for (GpuTimeline& gpu : report.gpus) {
    for (GapReport& gap : gpu.gaps) {
      gap.after = names.short_name(gap.after);
      gap.before = names.short_name(gap.before);
    }
  }
  for (MarkerReport& marker : report.markers) {
    for (MarkerKernel& kernel : marker.kernels) kernel.short_name = names.short_name(kernel.name);
  }
}

}  // namespace

/// Below this limit no sum of times overflows, and nor does four times any span.
void TimelineAnalysis::check_times(const Recording& recording) {
  constexpr int kMostYears = 64;
  constexpr double kMostNs = kMostYears * 365 * 86400e9;
  const Timeline& timeline = *recording.timeline;
  import::Interval work;
  for (const Timeline::Kernel& kernel : timeline.kernels) {
    const Dispatch& dispatch = recording.dispatches[kernel.dispatch];
    work.include({dispatch.start, dispatch.start + std::llround(dispatch.duration)});
    total_ns_ += dispatch.duration;
  }
  for (const Timeline::Copy& copy : timeline.copies) work.include({copy.start, copy.end});
  const auto add_lengths = [&](const auto& events) {
    for (const auto& event : events) total_ns_ += static_cast<double>(event.end - event.start);
  };
  add_lengths(timeline.copies);
  add_lengths(timeline.calls);
  add_lengths(timeline.ranges);
  if (total_ns_ > kMostNs || static_cast<double>(work.last - work.first) > kMostNs) {
    throw InputError("the trace is damaged: its times span or add up to more than {} years",
                     kMostYears);
  }
}

void TimelineAnalysis::add_calls(const Timeline& timeline, const HostCalls& calls) {
  std::vector<uint32_t> index_of_name(timeline.names.size(), kNoRow);
  for (const std::vector<HostCalls::Call>& thread : calls.by_thread()) {
    for (const HostCalls::Call& call : thread) {
      uint32_t& index = index_of_name[call.name];
      if (index == kNoRow) index = call_names_.intern(timeline.names[call.name]);
      if (index == report_.calls.size()) report_.calls.push_back({call_names_[index]});
      ++report_.calls[index].calls;
      report_.calls[index].total_ns += call.length();
    }
  }
}

void TimelineAnalysis::measure_gpu(const GpuOperations& operations, const HostSide& host,
                                   TimedWork& timed, GpuTimeline& report) const {
  const Definitions& definitions = device_.chip.definitions();
  const auto measure_steps = [&] {
    const ProgramSteps steps(operations, definitions, query_.selection.steps);
    report.steps = steps.report();
    mark_timed_work(operations, steps, timed);
    measure_gaps(operations, steps, host, definitions, report);
  };
  in_parallel({measure_steps, [&] { measure_activity(operations, host.origin, report); }});
}

DispatchMarkers TimelineAnalysis::add(const Recording& recording, TimedWork& timed) {
  if (!recording.timeline) return {};
  const Timeline& timeline = *recording.timeline;
  const bool is_wanted = !query_.details.skips_timeline || query_.selection.steps;
  std::map<int64_t, GpuOperations> gpus;
  std::optional<HostCalls> calls;
  std::optional<Markers> markers;
  DispatchMarkers innermost;
  const auto index_calls = [&] {
    if (is_wanted) calls.emplace(timeline, device_.chip.definitions().timeline);
  };
  const auto index_markers = [&] {
    innermost = markers.emplace(timeline).of_dispatches(recording.dispatches.size());
  };
  in_parallel({[&] { check_times(recording); }, [&] { gpus = operations_by_gpu(recording); },
               index_calls, index_markers});

  const size_t first = report_.gpus.size();
  for (const auto& [gpu, operations] : gpus) {
    if (query_.selection.has_gpu(gpu)) report_.gpus.push_back({gpu, recording.rank});
  }
  if (!is_wanted) return innermost;
  const std::span reports = std::span(report_.gpus).subspan(first);
  const HostSide host{*calls, *markers, first_start(gpus)};
  timed.dispatches.resize(recording.dispatches.size());
  timed.copies.resize(timeline.copies.size());
  const auto measure_gpus = [&] {
    parallel_for(reports.size(),
                 [&](size_t i) { measure_gpu(gpus.at(reports[i].gpu), host, timed, reports[i]); });
  };
  const auto measure_host = [&] {
    recorded_.resize(report_.gpus.size(), recorded_percent(recording));
    add_calls(timeline, host.calls);
    marker_times_.add(recording, host.markers, innermost, query_);
  };
  in_parallel({measure_gpus, measure_host});
  for (const GpuTimeline& gpu : reports) {
    if (gpu.steps) timed.steps += gpu.steps->last - gpu.steps->first + 1;
  }
  return innermost;
}

std::optional<TimelineReport> TimelineAnalysis::finish(const KernelNames& names) && {
  std::vector<GpuTimeline>& gpus = report_.gpus;
  if (gpus.empty()) return std::nullopt;
  if (query_.details.skips_timeline) return TimelineReport();
  // The rank that others wait for computes longest, while theirs spin in collectives.
  const auto computing = [](const GpuTimeline& gpu) { return gpu.steady.kernel_ns; };
  report_.busiest =
      static_cast<size_t>(std::ranges::max_element(gpus, {}, computing) - gpus.begin());
  report_.verdict = classify(gpus[report_.busiest], recorded_[report_.busiest], device_);
  report_.call_count = report_.calls.size();
  keep_largest(report_.calls, kMostCalls, &CallReport::total_ns);
  std::move(marker_times_).finish(report_);
  shorten_names(names, report_);
  return std::move(report_);
}

}  // namespace ridge::analysis
