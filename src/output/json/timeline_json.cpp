#include "output/json/timeline_json.h"

#include <cmath>

namespace ridge {
namespace {

/// They are only for drawing, and would be most of the text at full precision.
Json bins_json(const BusyBins& bins) {
  return list_json(bins, [](double percent) { return std::round(percent * 100) / 100; });
}

Json cause_json(const CauseReport& cause) {
  return {{"name", cause.name},
          {"gaps", cause.gaps},
          {"total_ns", cause.total_ns},
          {"percent", cause.percent},
          {"call", or_null(cause.call)}};
}

Json steady_json(const SteadySpan& steady) {
  return {{"span_ns", steady.span_ns},
          {"kernel_ns", steady.kernel_ns},
          {"kernel_percent", steady.kernel_percent},
          {"launches", steady.launches},
          {"repeats", steady.repeats},
          {"causes", list_json(steady.causes, cause_json)}};
}

Json delays_json(const LaunchDelays& delays) {
  if (delays.launches == 0) return {};
  return {{"launches", delays.launches}, {"median", delays.median}, {"max", delays.max}};
}

Json gap_json(const GapReport& gap) {
  return {{"start_ns", gap.start},
          {"duration_ns", gap.duration},
          {"cause", gap.cause},
          {"set_aside", or_null(gap.set_aside)},
          {"call", or_null(gap.call)},
          {"call_ns", gap.call.empty() ? Json() : Json(gap.call_ns)},
          {"marker", or_null(gap.marker)},
          {"after", gap.after},
          {"before", gap.before}};
}

Json stream_json(const StreamReport& stream) {
  return {{"name", stream.name},
          {"kernels", stream.kernels},
          {"copies", stream.copies},
          {"busy_ns", stream.busy_ns},
          {"busy_percent", stream.busy_percent},
          {"bins", bins_json(stream.bins)}};
}

Json copy_json(const CopyReport& copy) {
  return {{"kind", copy.kind},
          {"copies", copy.copies},
          {"total_ns", copy.total_ns},
          {"bytes", copy.bytes},
          {"gb_per_second", copy.gb_per_second}};
}

Json gpu_timeline_json(const GpuTimeline& gpu) {
  return {{"gpu", gpu.gpu},
          {"rank", or_null(gpu.rank)},
          {"start_ns", gpu.start},
          {"span_ns", gpu.span_ns},
          {"busy_ns", gpu.busy_ns},
          {"busy_percent", gpu.busy_percent},
          {"kernel_ns", gpu.kernel_ns},
          {"copy_ns", gpu.copy_ns},
          {"stream_overlap_ns", gpu.stream_overlap_ns},
          {"copy_overlap_ns", gpu.copy_overlap_ns},
          {"steady", steady_json(gpu.steady)},
          {"launch_latency_ns", delays_json(gpu.latency)},
          {"queued_ns", delays_json(gpu.queued)},
          {"gaps", list_json(gpu.gaps, gap_json)},
          {"stream_count", gpu.stream_count},
          {"streams", list_json(gpu.streams, stream_json)},
          {"copies", list_json(gpu.copies, copy_json)},
          {"kernel_bins", bins_json(gpu.kernel_bins)},
          {"copy_bins", bins_json(gpu.copy_bins)}};
}

Json call_json(const CallReport& call) {
  return {{"name", call.name}, {"calls", call.calls}, {"total_ns", call.total_ns}};
}

Json marker_kernel_json(const MarkerKernel& kernel) {
  return {{"name", kernel.name},
          {"short_name", kernel.short_name},
          {"dispatches", kernel.dispatches},
          {"total_ns", kernel.total_ns}};
}

Json marker_json(const MarkerReport& marker) {
  return {{"name", marker.name},
          {"ranges", marker.ranges},
          {"host_ns", marker.host_ns},
          {"dispatches", marker.dispatches},
          {"kernel_ns", marker.kernel_ns},
          {"own_kernel_ns", marker.own_kernel_ns},
          {"kernels", list_json(marker.kernels, marker_kernel_json)}};
}

Json finding_json(const TimelineFinding& finding) {
  return {{"rule", finding.rule},
          {"evidence", finding.evidence},
          {"remedy", finding.remedy},
          {"call", or_null(finding.call)}};
}

}  // namespace

Json timeline_json(const TimelineReport& timeline) {
  const TimelineVerdict& verdict = timeline.verdict;
  const GpuTimeline& busiest = timeline.gpus[timeline.busiest];
  return {{"gpu_busy_percent", busiest.busy_percent},
          {"steady_kernel_percent", busiest.steady.kernel_percent},
          {"classification", verdict.classification},
          {"title", verdict.title},
          {"evidence", verdict.evidence},
          {"max_speedup", verdict.max_speedup},
          {"findings", list_json(verdict.findings, finding_json)},
          {"busiest", timeline.busiest},
          {"gpus", list_json(timeline.gpus, gpu_timeline_json)},
          {"call_count", timeline.call_count},
          {"calls", list_json(timeline.calls, call_json)},
          {"marker_count", timeline.marker_count},
          {"markers", list_json(timeline.markers, marker_json)}};
}

}  // namespace ridge
