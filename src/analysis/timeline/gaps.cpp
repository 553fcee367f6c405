#include "analysis/timeline/gaps.h"

#include <map>

#include "analysis/timeline/gap_cause.h"
#include "analysis/timeline/steady_state.h"
#include "base/ranges.h"
#include "base/statistics.h"
#include "catalog/collectives.h"

namespace ridge::analysis {
namespace {

constexpr size_t kMostGaps = 10;

/// By index of Timeline::names.
using TimeByCall = std::map<uint32_t, int64_t>;

/// The name and time of the longest, or nothing.
std::pair<std::string, int64_t> longest_call(const TimeByCall& times, const Timeline& timeline) {
  const auto longest = std::ranges::max_element(times, {}, &TimeByCall::value_type::second);
  if (longest == times.end() || longest->second == 0) return {};
  return {timeline.names[longest->first], longest->second};
}

SteadySpan measure_steady_span(const GpuOperations& operations, const SteadyState& state,
                               GapCauses& causes) {
  SteadySpan steady{.span_ns = state.window().length(),
                    .dispatches = state.dispatches(),
                    .repeats = state.repeats(),
                    .causes = std::vector<CauseReport>(kCauseCount)};
  std::array<TimeByCall, kCauseCount> blamed;
  operations.for_each_gap([&](const Gap& gap) {
    const int64_t time = gap.overlap(state.window());
    if (!state.set_aside(gap).empty()) {
      steady.span_ns -= time;
      return;
    }
    const auto [cause, call] = causes.diagnose(gap);
    const auto index = static_cast<size_t>(cause);
    ++steady.causes[index].gaps;
    steady.causes[index].total_ns += time;
    if (call != kNoRow) blamed[index][call] += time;
  });

  for (size_t i = 0; i < kCauseCount; ++i) {
    steady.causes[i].name = report::to_string(static_cast<Cause>(i));
    steady.causes[i].call = longest_call(blamed[i], operations.timeline()).first;
  }
  return steady;
}

/// Finds the time in `window` in which only kernels whose names hold one of `name_parts` run. They
/// move data or spin until other ranks arrive, so such a GPU is busy without computing.
CauseReport exposed_collectives(const GpuOperations& operations, const Period& window,
                                const std::vector<std::string>& name_parts) {
  const auto communicates = mapped(operations.recording->shapes.kernels(), [&](const auto& name) {
    return is_collective(name, name_parts);
  });
  CauseReport report{std::string(kCollectivesCause)};
  if (!contains(communicates, true)) return report;

  BusyTime all;
  BusyTime others;
  for (const Operation& kernel : operations.all) {
    if (kernel.is_copy || kernel.overlap(window) == 0) continue;
    const Period part{std::max(kernel.start, window.start), std::min(kernel.end, window.end)};
    all.add(part);
    if (communicates[operations.name_of(kernel)]) {
      ++report.gaps;
    } else {
      others.add(part);
    }
  }
  report.total_ns = all.total() - others.total();
  return report;
}

/// What the causes leave of the span is the kernels'.
void share_out(SteadySpan& steady) {
  std::erase_if(steady.causes, [](const CauseReport& cause) { return cause.total_ns == 0; });
  std::ranges::stable_sort(steady.causes, std::greater(), &CauseReport::total_ns);
  steady.kernel_ns = steady.span_ns;
  for (CauseReport& cause : steady.causes) {
    cause.percent = percent_of(cause.total_ns, steady.span_ns);
    steady.kernel_ns -= cause.total_ns;
  }
  steady.kernel_percent = percent_of(steady.kernel_ns, steady.span_ns);
}

std::vector<Gap> longest_gaps(const GpuOperations& operations) {
  std::vector<Gap> gaps;
  operations.for_each_gap([&](const Gap& gap) {
    if (gaps.size() == kMostGaps && gap.length() <= gaps.back().length()) return;
    gaps.push_back(gap);
    keep_largest(gaps, kMostGaps, &Gap::length);
  });
  return gaps;
}

/// Prefers the ranges of this thread, which may be kNoRow.
std::string covering_marker(const Gap& gap, uint32_t thread, const Timeline& timeline,
                            const Markers& markers) {
  uint32_t range = thread == kNoRow ? kNoRow : markers.covering(thread, gap);
  for (uint32_t other = 0; other < timeline.threads.size() && range == kNoRow; ++other) {
    if (thread != kNoRow && timeline.threads[other].pid != timeline.threads[thread].pid) continue;
    range = markers.covering(other, gap);
  }
  return range == kNoRow ? "" : markers.names()[markers.marker_of(range)];
}

void add_host_side(const Gap& gap, uint32_t thread, const Timeline& timeline, const HostSide& host,
                   GapReport& report) {
  report.marker = covering_marker(gap, thread, timeline, host.markers);
  if (thread == kNoRow) return;
  TimeByCall times;
  Finger finger;
  for (const HostCalls::Call& call : host.calls.within(thread, gap, finger)) {
    times[call.name] += call.overlap(gap);
  }
  std::tie(report.call, report.call_ns) = longest_call(times, timeline);
}

}  // namespace

void measure_gaps(const GpuOperations& operations, const ProgramSteps& steps, const HostSide& host,
                  const Definitions& definitions, GpuTimeline& report) {
  const Thresholds thresholds(definitions.timeline);
  const SteadyState state(operations, steps, thresholds);
  GapCauses causes(operations, host.calls, thresholds.most_launch_ns);
  report.steady = measure_steady_span(operations, state, causes);
  report.steady.causes.push_back(
      exposed_collectives(operations, state.window(), definitions.counters.collectives));
  share_out(report.steady);

  const std::vector<std::string>& kernels = operations.recording->shapes.kernels();
  for (const Gap& gap : longest_gaps(operations)) {
    report.gaps.push_back({.start = gap.start - host.origin,
                           .duration = gap.length(),
                           .cause = std::string(report::to_string(causes.diagnose(gap).cause)),
                           .set_aside = std::string(state.set_aside(gap)),
                           .after = kernels[operations.name_of(*gap.after)],
                           .before = kernels[operations.name_of(*gap.before)]});
    add_host_side(gap, causes.thread_of(gap), operations.timeline(), host, report.gaps.back());
  }
}

}  // namespace ridge::analysis
