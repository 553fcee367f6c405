#include "analysis/comparison/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison/pairing.h"
#include "analysis/comparison/speedup.h"
#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge {
namespace {

/// The host is so much noisier than the GPU that the gaps between kernels can grow by this factor
/// from one run of the same code to the next.
constexpr double kGapNoise = 1.5;

/// The sum over a timeline's GPUs.
double summed(const TimelineReport& timeline, int64_t GpuTimeline::* time) {
  double sum = 0;
  for (const GpuTimeline& gpu : timeline.gpus) sum += static_cast<double>(gpu.*time);
  return sum;
}

class Gate {
 public:
  Gate(const Comparison& comparison, double percent)
      : comparison_(comparison),
        limit_(fmt::format("{}%", percent)),
        bound_(100 / (100 + percent)) {}

  std::vector<Ruling> rule() && {
    if (comparison_.whole_run) rulings_.push_back(ruling_on(*comparison_.whole_run));
    rule_on_gpus();
    rule_on_kernels();
    const auto [before, after] = comparison_.workload;
    if (comparison_.whole_run && comparison_.basis == Basis::kRun && before->timeline &&
        after->timeline) {
      if (contains(rulings_, Answer::kReject, &Ruling::answer)) {
        allow_for_overlap(*before->timeline, *after->timeline);
      } else {
        rule_on_gaps(*before->timeline, *after->timeline);
      }
    }
    return std::move(rulings_);
  }

 private:
  bool is_surely_slower(const TimeChange& time) const { return time.speedup.high < bound_; }

  Ruling ruling_on(const TotalChange& total) const { return ruling_on(total.label, total.time); }

  Ruling ruling_on(std::string_view subject, const TimeChange& time) const {
    const auto ruling = [&](Answer answer, std::string_view verb, std::string_view why) {
      return Ruling{"gate", answer,
                    fmt::format("{} {} more than {} slower. {}", subject, verb, limit_, why)};
    };
    const auto unsure = [&](std::string_view why) {
      return ruling(Answer::kInconclusive, "may be", why);
    };
    if (!time.speedup.has_interval()) return unsure(time.doubt);
    const std::string change =
        fmt::format("Its time changed by {} to {}.", time_change_text(time.speedup.high),
                    time_change_text(time.speedup.low));
    if (is_surely_slower(time)) return ruling(Answer::kReject, "is", change);
    if (time.speedup.low < bound_) {
      const auto launches = launches_to_clear(time, bound_);
      return unsure(change + (launches
                                  ? fmt::format(" About {} launches in each run would settle it.",
                                                brief(static_cast<double>(*launches)))
                                  : " More launches would not settle it; see --run-noise."));
    }
    if (time.speedup_with_warm_up < bound_) return unsure(warm_up_doubt(time));
    return ruling(Answer::kAccept, "is not", change);
  }

  /// Among many GPUs some interval would always reach past the limit, so that alone is no
  /// objection.
  void rule_on_gpus() {
    for (const TotalChange& gpu : comparison_.gpus) {
      const bool is_within =
          gpu.time.speedup.value >= bound_ && gpu.time.speedup_with_warm_up >= bound_;
      if (!gpu.minor && !is_within) rulings_.push_back(ruling_on(gpu));
    }
  }

  void rule_on_kernels() {
    const size_t first = rulings_.size();
    size_t others = 0;
    std::vector<std::string> minor_but_slower;
    for (const TotalChange& kernel : comparison_.kernels) {
      if (!kernel.is_in_both()) continue;
      if (kernel.chosen || (!kernel.minor && is_surely_slower(kernel.time))) {
        rulings_.push_back(ruling_on(kernel));
      } else if (!kernel.minor) {
        ++others;
      } else if (is_surely_slower(kernel.time)) {
        minor_but_slower.push_back(kernel.label);
      }
    }
    rule_on_shapes();
    if (others == 0 ||
        contains(std::span(rulings_).subspan(first), Answer::kReject, &Ruling::answer))
      return;
    std::string message = fmt::format(
        "No kernel with 1% of the time is surely more than {} slower ({} judged).", limit_, others);
    if (!minor_but_slower.empty()) {
      message += fmt::format(" Slower among the smaller ones: {}.", list_some(minor_but_slower));
    }
    rulings_.push_back({"gate", Answer::kAccept, message});
  }

  /// A kernel can gain at one problem size and lose at another. Launches that only moved from one
  /// shape to another are left to the kernel's total.
  void rule_on_shapes() {
    for (const KernelPair& pair : comparison_.pairs) {
      const TotalChange& kernel = comparison_.kernels[pair.total];
      const bool is_small =
          is_too_small({&pair.kernel.before, 1}) && is_too_small({&pair.kernel.after, 1});
      const bool only_has_more_work = pair.speedup_at_equal_work() >= bound_;
      if ((is_small && !kernel.chosen) || only_has_more_work || !is_surely_slower(pair.time) ||
          is_surely_slower(kernel.time)) {
        continue;
      }
      rulings_.push_back(ruling_on(pair.title(), pair.time));
    }
  }

  /// Kernels that share the GPU each take longer, though together they may finish sooner.
  void allow_for_overlap(const TimelineReport& before, const TimelineReport& after) {
    const double busy = summed(before, &GpuTimeline::kernel_ns);
    const double more_overlap = summed(after, &GpuTimeline::stream_overlap_ns) -
                                summed(before, &GpuTimeline::stream_overlap_ns);
    const double speedup = busy / summed(after, &GpuTimeline::kernel_ns);
    if (speedup < bound_ || more_overlap <= (1 - bound_) * busy) return;
    for (Ruling& ruling : rulings_) {
      if (ruling.answer != Answer::kReject) continue;
      ruling.answer = Answer::kInconclusive;
      ruling.message += fmt::format(
          " But more kernels now run side by side, and the time in which any runs changed by {}.",
          time_change_text(speedup));
    }
  }

  void rule_on_gaps(const TimelineReport& before, const TimelineReport& after) {
    const SteadySpan& old = before.gpus[before.busiest].steady;
    const SteadySpan& now = after.gpus[after.busiest].steady;
    const auto gaps = [](const SteadySpan& span) {
      return static_cast<double>(span.span_ns - span.kernel_ns);
    };
    const double allowed = static_cast<double>(old.kernel_ns) / bound_ + kGapNoise * gaps(old);
    if (static_cast<double>(now.span_ns) <= allowed || gaps(now) <= kGapNoise * gaps(old)) return;
    rulings_.push_back(
        {"gate", Answer::kInconclusive,
         fmt::format("The program may be more than {} slower. The gaps between its kernels grew "
                     "from {} to {}; 'ridge analyze -b timeline' says why.",
                     limit_, brief_duration(gaps(old)), brief_duration(gaps(now)))});
  }

  const Comparison& comparison_;
  std::string limit_;
  /// The least speed-up that passes.
  double bound_;
  std::vector<Ruling> rulings_;
};

}  // namespace

std::vector<Ruling> rule_on_gate(const Comparison& comparison, double percent) {
  return Gate(comparison, percent).rule();
}

}  // namespace ridge
