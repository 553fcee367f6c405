#include "analysis/comparison/time_sum.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/statistics.h"

namespace ridge::analysis {
namespace {

/// A first dispatch this much slower than every other one paid for something that they did not.
constexpr double kWarmUpFactor = 1.2;
/// How far a dispatch with too few others to show its noise is taken to be off, at the least.
constexpr double kLoneDispatchError = 0.05;
/// Dispatches are taken to repeat from run to run only if that explains most of their spread. A
/// looser test would pick up chance likeness, and make intervals too narrow.
constexpr double kMostUnexplainedVariance = 0.25;

/// The 97.5th percentile of Student's t, by its Cornish-Fisher series. That is within 0.2% from 4
/// degrees of freedom on, and a run may need it for 100,000 shapes.
double student_t(double degrees_of_freedom) {
  const double x = 1 / std::max(degrees_of_freedom, kLeastDispatches - 1.0);
  return 1.959964 + x * (2.372272 + x * (2.822499 + x * 2.555850));
}

/// The durations of one run, with a slow first dispatch cut down to the slowest of the others.
class WarmDispatches {
 public:
  explicit WarmDispatches(std::span<const double> durations) : durations_(durations) {
    if (durations.empty()) return;
    first_ = has_slow_start(durations) ? min_and_max(durations.subspan(1)).second : durations[0];
    total_ = std::reduce(durations.begin() + 1, durations.end(), first_);
  }

  size_t size() const { return durations_.size(); }
  double count() const { return static_cast<double>(size()); }
  double total() const { return total_; }
  double excess() const { return durations_.empty() ? 0 : durations_[0] - first_; }
  size_t warm_count() const { return size() - (excess() > 0 ? 1 : 0); }
  bool shows_noise() const { return warm_count() >= kLeastDispatches && total_ > 0; }

  /// How far dispatch `i` lies from the mean, as a share of it. The dispatches repeat past their
  /// end.
  double deviation(size_t i) const {
    const size_t dispatch = i < size() ? i : i % size();
    return (dispatch == 0 ? first_ : durations_[dispatch]) * count() / total_ - 1;
  }

  /// The variance of the deviations.
  double variance() const {
    if (size() < 2 || total_ == 0) return 0;
    double sum = 0;
    for (size_t i = 0; i < size(); ++i) sum += deviation(i) * deviation(i);
    return sum / (count() - 1);
  }

  /// The share of the dispatches that carry the noise, if each has noise in proportion to its time.
  double effective_share() const {
    double squares = 0;
    double fourth_powers = 0;
    for (size_t i = 0; i < size(); ++i) {
      const double square = (1 + deviation(i)) * (1 + deviation(i));
      squares += square;
      fourth_powers += square * square;
    }
    return squares * squares / fourth_powers / count();
  }

 private:
  std::span<const double> durations_;
  double first_ = 0;
  double total_ = 0;
};

/// One shape may do several sizes of work, which a program launches in the same order each time.
/// What is left between dispatches at the same place is noise, and since noise only ever adds time,
/// it is charged to the run whose dispatch was the longer.
Both<double> variance_between(const WarmDispatches& before, const WarmDispatches& after) {
  const size_t places = std::max(before.size(), after.size());
  Both<double> variance;
  for (size_t i = 0; i < places; ++i) {
    const double difference = after.deviation(i) - before.deviation(i);
    (difference > 0 ? variance.after : variance.before) +=
        difference * difference / static_cast<double>(places - 1);
  }
  return variance;
}

/// Too few dispatches may be off by as much as they differ from each other, or exceed the other
/// run.
double error_of_few(const WarmDispatches& own, const WarmDispatches& other) {
  const double excess = other.size() == 0 ? 0 : 1 - other.total() / own.total();
  return std::max({kLoneDispatchError, excess, 2 * std::sqrt(own.variance())}) /
         std::sqrt(own.count());
}

/// How far each run's total may be off, as a share of it.
Both<double> relative_errors(const WarmDispatches& before, const WarmDispatches& after) {
  const auto error_of = [](double variance, size_t dispatches, double effective_share = 1) {
    const auto count = static_cast<double>(dispatches);
    return student_t(effective_share * count - 1) * std::sqrt(variance / count);
  };
  Both<double> within{before.variance(), after.variance()};
  if (before.shows_noise() && after.shows_noise()) {
    const Both<double> between = variance_between(before, after);
    if (between.before + between.after <
        kMostUnexplainedVariance * (within.before + within.after)) {
      const size_t dispatches = std::min(before.warm_count(), after.warm_count());
      const double share = before.effective_share();
      return {error_of(between.before, dispatches, share),
              error_of(between.after, dispatches, share)};
    }
    // A far shorter run may have missed the rare stalls that the longer one met.
    if (after.size() >= 2 * before.size()) within.before = std::max(within.before, within.after);
    if (before.size() >= 2 * after.size()) within.after = std::max(within.before, within.after);
  }
  const auto alone = [&](const WarmDispatches& own, const WarmDispatches& other, double variance) {
    if (own.total() == 0) return 0.0;
    return own.shows_noise() ? error_of(variance, own.warm_count()) : error_of_few(own, other);
  };
  return {alone(before, after, within.before), alone(after, before, within.after)};
}

RunTime run_time(std::span<const double> durations, const WarmDispatches& warm, double error,
                 double weight) {
  const double judged = weight * warm.total();
  return {.dispatches = warm.warm_count(),
          .total = warm.total() + warm.excess(),
          .warm_up = warm.excess() > 0 ? durations[0] : 0,
          .judged = judged,
          .warm_up_excess = warm.excess(),
          .squared_error = std::pow(error * judged, 2)};
}

void add_to(RunTime& sum, const RunTime& part) {
  sum.dispatches += part.dispatches;
  sum.total += part.total;
  sum.warm_up += part.warm_up;
  sum.judged += part.judged;
  sum.warm_up_excess += part.warm_up_excess;
  sum.squared_error += part.squared_error;
}

}  // namespace

TimeSum& TimeSum::operator+=(const TimeSum& part) {
  add_to(before, part.before);
  add_to(after, part.after);
  return *this;
}

bool has_slow_start(std::span<const double> durations) {
  return durations.size() > 1 &&
         durations[0] > kWarmUpFactor * min_and_max(durations.subspan(1)).second;
}

TimeSum sum_dispatches(const Both<std::span<const double>>& durations, const Both<double>& weight) {
  const WarmDispatches before(durations.before);
  const WarmDispatches after(durations.after);
  const Both<double> error = relative_errors(before, after);
  return {run_time(durations.before, before, error.before, weight.before),
          run_time(durations.after, after, error.after, weight.after)};
}

}  // namespace ridge::analysis
