#include "analysis/comparison/speedup.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/number_text.h"

namespace ridge {
namespace {

/// Standard deviations on each side of a 95% interval.
constexpr double kZ = 1.959964;
/// A first launch this much slower than every other one paid for something that they did not.
constexpr double kWarmUpFactor = 1.2;
constexpr auto kSlowQuantiles = std::to_array({0.75, 0.9});
/// Launches that would just clear a bound do so in half of all runs; twice as many, in four of
/// five.
constexpr double kAdviceMargin = 2;
constexpr double kMostLaunchesAdvised = 100'000;
/// Medians are whole ticks of the GPU's timer, so equal kernels can differ by one.
constexpr double kTimerTickNs = 32;

/// The logarithm of a quantile, and how far its interval reaches to each side.
struct LogQuantile {
  double value = 0;
  double below = 0;
  double above = 0;
};

/// The durations of one run, sorted.
class Sample {
 public:
  explicit Sample(std::span<const double> durations) {
    std::ranges::copy_if(durations, std::back_inserter(times_), [](double t) { return t > 0; });
    if (times_.size() > 1 &&
        times_.front() > kWarmUpFactor * *std::max_element(times_.begin() + 1, times_.end())) {
      warm_up_ = times_.front();
      times_.erase(times_.begin());
    }
    std::ranges::sort(times_);
  }

  size_t size() const { return times_.size(); }

  Timing timing() const {
    if (times_.empty()) return {};
    return {size(), (times_[(size() - 1) / 2] + times_[size() / 2]) / 2, warm_up_};
  }

  /// Whether there are launches beyond all of the quantile's interval.
  bool brackets(double share) const {
    return size() >= kLeastLaunches && place(share) + reach(share) <= last();
  }

  /// How many launches fall below a quantile is binomial whatever their distribution, so the
  /// interval is a pair of places in the sorted sample.
  LogQuantile quantile(double share) const {
    const double value = log_at(place(share));
    return {value, value - log_at(place(share) - reach(share)),
            log_at(place(share) + reach(share)) - value};
  }

 private:
  double last() const { return static_cast<double>(size() - 1); }
  double place(double share) const { return share * static_cast<double>(size()) - 0.5; }
  double reach(double share) const {
    return kZ * std::sqrt(static_cast<double>(size()) * share * (1 - share));
  }

  /// Interpolates between launches. The median's interval of the smallest sample reaches a little
  /// past its ends.
  double log_at(double position) const {
    const double left = std::clamp(std::floor(position), 0.0, last() - 1);
    const auto index = static_cast<size_t>(left);
    return std::lerp(std::log(times_[index]), std::log(times_[index + 1]), position - left);
  }

  std::vector<double> times_;
  double warm_up_ = kAbsent;
};

/// The errors within the two runs and that between them are independent, so they add in quadrature.
/// Each side does so apart, because timings are skewed.
Speedup around(double value, const LogQuantile& before, const LogQuantile& after, double between) {
  return {value, value / std::exp(std::hypot(before.below, after.above, between)),
          value * std::exp(std::hypot(before.above, after.below, between))};
}

Speedup speedup_of_slow_launches(const Sample& before, const Sample& after, const TimeChange& time,
                                 double batch) {
  const double of_median = time.speedup.value;
  Speedup furthest;
  double most = -HUGE_VAL;
  for (const double share : kSlowQuantiles) {
    if (!before.brackets(share) || !after.brackets(share)) continue;
    const Both<LogQuantile> quantile{before.quantile(share), after.quantile(share)};
    const Speedup speedup = around(batch * std::exp(quantile.before.value - quantile.after.value),
                                   quantile.before, quantile.after, time.least_reach);
    const double distance = std::max(speedup.low / of_median, of_median / speedup.high);
    if (distance > most) {
      most = distance;
      furthest = speedup;
    }
  }
  return furthest;
}

/// `band` is the greatest speed-up that counts as none.
Outcome outcome_of(const Speedup& speedup, double band) {
  if (speedup.low >= 1 / band && speedup.high <= band) return Outcome::kUnchanged;
  if (speedup.low > 1 && speedup.value > band) return Outcome::kFaster;
  if (speedup.high < 1 && speedup.value < 1 / band) return Outcome::kSlower;
  return Outcome::kInconclusive;
}

/// Launches of one shape may still do unlike work, and a median sees only the commonest kind.
bool contradicts(const Speedup& slow_launches, Outcome outcome, double band) {
  return (slow_launches.high < 1 / band && outcome != Outcome::kSlower) ||
         (slow_launches.low > band && outcome != Outcome::kFaster);
}

void settle(TimeChange& time, double band) {
  const Speedup& speedup = time.speedup;
  const Outcome outcome = outcome_of(speedup, band);
  if (contradicts(time.slow_launches, outcome, band)) {
    time.doubt = fmt::format("Its launches did not change alike: the slow ones run at {}x.",
                             brief(time.slow_launches.value));
    return;
  }
  time.outcome = outcome;
  if (outcome != Outcome::kInconclusive) return;

  // An estimate within the band must clear the band's nearer edge; one outside it, no change.
  const double edge = speedup.value > 1 ? band : 1 / band;
  const bool is_within = speedup.value >= 1 / band && speedup.value <= band;
  time.launches_needed = launches_to_clear(time, is_within ? edge : 1);
  time.doubt =
      time.launches_needed
          ? fmt::format(
                "The interval is too wide; about {} launches in each run would "
                "settle it.",
                brief(static_cast<double>(*time.launches_needed)))
          : "It lies too near the edge of the tolerance to be told from the noise between runs.";
}

}  // namespace

TimeChange compare_times(std::span<const double> before, std::span<const double> after,
                         double tolerance_percent, double run_noise_percent, double batch) {
  const Both<Sample> sample{Sample(before), Sample(after)};
  TimeChange time{.timing = {sample.before.timing(), sample.after.timing()}};
  time.speedup.value = batch * time.timing.before.median / time.timing.after.median;

  const size_t fewest = std::min(sample.before.size(), sample.after.size());
  if (fewest == 0) {
    time.doubt = sample.before.size() > 0  ? "The run after has no times."
                 : sample.after.size() > 0 ? "The run before has no times."
                                           : "Neither run has times.";
  } else if (fewest < kLeastLaunches) {
    time.launches_needed = kLeastLaunches;
    time.doubt = fmt::format("Too few launches; an interval needs {} warm ones in each run.",
                             kLeastLaunches);
  } else {
    const double shorter = std::min(time.timing.before.median, time.timing.after.median);
    time.least_reach =
        std::hypot(std::log1p(run_noise_percent / 100), std::log1p(kTimerTickNs / shorter), 0.0);
    time.speedup = around(time.speedup.value, sample.before.quantile(0.5),
                          sample.after.quantile(0.5), time.least_reach);
    time.slow_launches = speedup_of_slow_launches(sample.before, sample.after, time, batch);
    settle(time, 1 + tolerance_percent / 100);
  }
  return time;
}

std::optional<size_t> launches_to_clear(const TimeChange& time, double bound) {
  const Speedup& speedup = time.speedup;
  if (!speedup.has_interval()) return kLeastLaunches;
  const double reach =
      std::log(std::max(speedup.high / speedup.value, speedup.value / speedup.low));
  const auto from_launches = [&](double total) {
    return total * total - time.least_reach * time.least_reach;
  };
  const double room = from_launches(std::log(speedup.value / bound));
  // That part of the interval shrinks as the root of the launches. With unequal runs it is as wide
  // as with two runs of their harmonic mean.
  const double launches = 2 / (1 / static_cast<double>(time.timing.before.launches) +
                               1 / static_cast<double>(time.timing.after.launches));
  const double needed = kAdviceMargin * launches * from_launches(reach) / room;
  if (room <= 0 || !(needed <= kMostLaunchesAdvised)) return std::nullopt;
  // It is a rough figure, and should look like one.
  return 10 * static_cast<size_t>(std::floor(needed / 10) + 1);
}

}  // namespace ridge
