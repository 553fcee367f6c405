#include "analysis/comparison/speedup.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <random>
#include <string>
#include <tuple>
#include <vector>

namespace ridge {
namespace {

using Random = std::mt19937_64;

/// So long that the timer's tick does not count.
constexpr double kUsualNs = 1e6;

double normal(Random& random) { return std::normal_distribution()(random); }
double uniform(Random& random) { return std::uniform_real_distribution()(random); }

/// Gives the time of a run's dispatch, over its time without noise.
struct Noise {
  const char* name;
  double (*draw)(Random& random, size_t dispatch);

  friend std::ostream& operator<<(std::ostream& out, const Noise& noise) {
    return out << noise.name;
  }
};

constexpr Noise kNormal{"normal", [](Random& r, size_t) { return 1 + 0.03 * normal(r); }};
constexpr Noise kSkewed{"skewed", [](Random& r, size_t) { return 1 + 0.03 * std::exp(normal(r)); }};
constexpr Noise kOutliers{"outliers", [](Random& r, size_t) {
                            const double stall = uniform(r) < 0.1 ? 10 * uniform(r) : 0;
                            return 1 + 0.02 * normal(r) + stall;
                          }};
/// Every fifth dispatch does twenty times the work.
constexpr Noise kTwoSizes{"two_sizes", [](Random& r, size_t dispatch) {
                            return (dispatch % 5 == 1 ? 20 : 1) * (1 + 0.02 * normal(r));
                          }};
constexpr Noise kColdStart{"cold_start", [](Random& r, size_t dispatch) {
                             return dispatch == 0 ? 700 : 1 + 0.02 * normal(r);
                           }};

std::vector<double> run(const Noise& noise, size_t dispatches, double nanoseconds, Random& random) {
  std::vector<double> times(dispatches);
  for (size_t i = 0; i < dispatches; ++i) times[i] = nanoseconds * noise.draw(random, i);
  return times;
}

TimeChange compare_runs(const std::vector<double>& before, const std::vector<double>& after) {
  return analysis::compare_times(
      analysis::sum_dispatches({before, after}, {1.0 / static_cast<double>(before.size()),
                                                 1.0 / static_cast<double>(after.size())}),
      3, 0);
}

/// The share of simulated comparisons of which `holds` is true.
template <class Holds>
double share_of_trials(const Both<Noise>& noise, const Both<size_t>& dispatches, double speedup,
                       const Holds& holds) {
  constexpr int kTrials = 2000;
  Random random(1);
  int count = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::vector<double> before =
        run(noise.before, dispatches.before, kUsualNs * speedup, random);
    const std::vector<double> after = run(noise.after, dispatches.after, kUsualNs, random);
    count += holds(compare_runs(before, after)) ? 1 : 0;
  }
  return static_cast<double>(count) / kTrials;
}

double coverage(const Both<Noise>& noise, const Both<size_t>& dispatches) {
  constexpr double kTruth = 1.25;
  return share_of_trials(noise, dispatches, kTruth, [&](const TimeChange& time) {
    return !(kTruth < time.speedup.low || time.speedup.high < kTruth);
  });
}

// 2,000 trials measure a coverage of 95% to within 1.5 points, at three standard deviations.
constexpr double kLeastCoverage = 0.935;

using Dispatches = std::pair<size_t, size_t>;
class Coverage : public testing::TestWithParam<std::tuple<Noise, Dispatches>> {};

TEST_P(Coverage, IntervalHoldsTheTruthAsOftenAsItClaims) {
  const auto [noise, dispatches] = GetParam();
  const double share = coverage({noise, noise}, {dispatches.first, dispatches.second});
  RecordProperty("coverage", std::to_string(share));
  EXPECT_GE(share, kLeastCoverage);
  // An interval of any width would pass that. Only few dispatches may make it too cautious, and a
  // short run is also given the stalls of a long one.
  if (dispatches.first == dispatches.second) {
    EXPECT_LE(share, dispatches.first < 50 ? 0.995 : 0.98);
  }
}

INSTANTIATE_TEST_SUITE_P(Speedup, Coverage,
                         testing::Combine(testing::Values(kNormal, kSkewed, kOutliers, kColdStart),
                                          testing::Values(Dispatches(6, 6), Dispatches(10, 10),
                                                          Dispatches(20, 20), Dispatches(60, 60),
                                                          Dispatches(200, 200),
                                                          Dispatches(8, 100))));

TEST(Speedup, HoldsWithTheFewestDispatches) {
  for (const Noise& noise : {kNormal, kSkewed}) {
    EXPECT_GE(coverage({noise, noise}, {analysis::kLeastDispatches, analysis::kLeastDispatches}),
              kLeastCoverage)
        << noise;
    EXPECT_GE(coverage({noise, noise}, {analysis::kLeastDispatches, 100}), kLeastCoverage) << noise;
  }
}

TEST(Speedup, HoldsWhenOneRunIsFarNoisier) {
  const Noise loud{"loud", [](Random& r, size_t) { return std::exp(0.2 * normal(r) - 0.02); }};
  EXPECT_GE(coverage({loud, kNormal}, {10, 100}), kLeastCoverage);
  EXPECT_GE(coverage({kNormal, loud}, {10, 100}), kLeastCoverage);
}

TEST(Speedup, HoldsWhenOneShapeDoesSeveralSizesOfWork) {
  for (const size_t dispatches : {20, 60, 200}) {
    const double share = coverage({kTwoSizes, kTwoSizes}, {dispatches, 2 * dispatches});
    RecordProperty("coverage_" + std::to_string(dispatches), std::to_string(share));
    EXPECT_GE(share, kLeastCoverage) << dispatches;
  }
}

TEST(Speedup, NoiseAloneIsSeldomCalledAChange) {
  const auto is_change = [](const TimeChange& time) {
    return time.outcome == Outcome::kFaster || time.outcome == Outcome::kSlower;
  };
  for (const Noise& noise : {kNormal, kSkewed, kOutliers}) {
    EXPECT_LE(share_of_trials({noise, noise}, {10, 10}, 1, is_change), 0.05) << noise;
  }
}

TEST(Speedup, TenPercentSlowerIsCaught) {
  const auto is_slower = [](const TimeChange& time) { return time.outcome == Outcome::kSlower; };
  for (const Noise& noise : {kNormal, kSkewed, kTwoSizes, kColdStart}) {
    EXPECT_GE(share_of_trials({noise, noise}, {30, 30}, 1 / 1.1, is_slower), 0.98) << noise;
  }
}

TEST(Speedup, TheDispatchesAdvisedSettleMostComparisons) {
  const Noise loud{"loud", [](Random& r, size_t) { return std::exp(0.08 * normal(r)); }};
  Random random(1);
  const auto compare_new_runs = [&](size_t dispatches) {
    const std::vector<double> before = run(loud, dispatches, kUsualNs, random);
    return compare_runs(before, run(loud, dispatches, kUsualNs, random));
  };
  int advised = 0;
  int settled = 0;
  while (advised < 300) {
    const std::optional<size_t> needed = compare_new_runs(20).dispatches_needed;
    if (!needed || *needed > 2000) continue;
    ++advised;
    settled += compare_new_runs(*needed).outcome != Outcome::kInconclusive ? 1 : 0;
  }
  RecordProperty("settled", settled);
  EXPECT_GT(settled, advised * 2 / 3);
}

TEST(Speedup, SwappingTheRunsInvertsIt) {
  Random random(1);
  const std::vector<double> a = run(kSkewed, 12, 1.5 * kUsualNs, random);
  const std::vector<double> b = run(kOutliers, 31, kUsualNs, random);
  const Speedup forward = compare_runs(a, b).speedup;
  const Speedup backward = compare_runs(b, a).speedup;
  EXPECT_NEAR(forward.value * backward.value, 1, 1e-12);
  EXPECT_NEAR(forward.low * backward.high, 1, 1e-12);
  EXPECT_NEAR(forward.high * backward.low, 1, 1e-12);
}

}  // namespace
}  // namespace ridge
