#include "analysis/comparison/decision/gate.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.h"
#include "base/ranges.h"

namespace ridge::analysis {
namespace {

/// The host is so much noisier than the GPU that the gaps between kernels can grow by this factor
/// from one run of the same code to the next.
constexpr double kGapNoise = 1.5;
/// A GPU whose steady span is under this share of the longest does not set the pace.
constexpr double kMinorSpanShare = 0.1;

double summed(const TimelineReport& timeline, int64_t GpuTimeline::* time) {
  double sum = 0;
  for (const GpuTimeline& gpu : timeline.gpus) sum += static_cast<double>(gpu.*time);
  return sum;
}

/// Kernels that share the GPU each take longer, though together they may finish sooner.
void allow_for_overlap(const Both<const TimelineReport*>& timeline, double step_ratio, double bound,
                       std::vector<Reason>& reasons) {
  const auto both = [&](int64_t GpuTimeline::* time) {
    return Both<double>{summed(*timeline.before, time), summed(*timeline.after, time) / step_ratio};
  };
  const Both<double> busy = both(&GpuTimeline::kernel_ns);
  const Both<double> overlap = both(&GpuTimeline::stream_overlap_ns);
  const double speedup = busy.before / busy.after;
  if (speedup < bound || overlap.after - overlap.before <= (1 - bound) * busy.before) return;
  for (Reason& reason : reasons) {
    if (reason.answer != Answer::kReject) continue;
    reason.answer = Answer::kInconclusive;
    reason.message += fmt::format(
        " But more kernels now run side by side, and the time in which any runs changed by {}.",
        time_change_text(speedup));
  }
}

void decide_on_spans(const Both<const TimelineReport*>& timeline, double step_ratio, double bound,
                     std::vector<Reason>& reasons) {
  const auto span_of = [](const GpuTimeline& gpu) {
    return static_cast<double>(gpu.steady.span_ns);
  };
  const std::vector<GpuTimeline>& gpus = timeline.after->gpus;
  const double longest = span_of(*std::ranges::max_element(gpus, {}, span_of));
  for (size_t i = 0; i < std::min(gpus.size(), timeline.before->gpus.size()); ++i) {
    const GpuTimeline& before = timeline.before->gpus[i];
    const auto kernels = static_cast<double>(before.steady.kernel_ns);
    const double gaps = span_of(before) - kernels;
    const double span = span_of(gpus[i]) / step_ratio;
    if (span <= kernels / bound + kGapNoise * gaps ||
        span_of(gpus[i]) < kMinorSpanShare * longest) {
      continue;
    }
    const double kernels_after = static_cast<double>(gpus[i].steady.kernel_ns) / step_ratio;
    const bool is_from_gaps = span - kernels_after - gaps > kernels_after - kernels;
    reasons.push_back(
        {ReasonKind::kGate, Answer::kInconclusive,
         fmt::format(
             "The program may still be slower. On {}, the time from its first kernel to its "
             "last went from {} to {}, because {}; 'ridge analyze -b timeline' shows where.",
             gpus[i].label(), brief_duration(span_of(before)), brief_duration(span),
             is_from_gaps ? "the gaps between kernels grew" : "fewer kernels run side by side")});
  }
}

}  // namespace

void check_against_timelines(const Comparison& comparison, double bound,
                             std::vector<Reason>& reasons) {
  const auto [before, after] = comparison.workload;
  if (!before->timeline || !after->timeline || comparison.basis == Basis::kDispatch) return;
  const Both<const TimelineReport*> timeline{&*before->timeline, &*after->timeline};
  if (contains(reasons, Answer::kReject, &Reason::answer)) {
    allow_for_overlap(timeline, comparison.step_ratio, bound, reasons);
  } else if (!contains(reasons, Answer::kInconclusive, &Reason::answer)) {
    decide_on_spans(timeline, comparison.step_ratio, bound, reasons);
  }
}

}  // namespace ridge::analysis
