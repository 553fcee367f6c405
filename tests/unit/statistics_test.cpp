#include "base/statistics.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <vector>

namespace ridge {
namespace {

TEST(Statistics, TheMedianIsTheMiddleOfTheSortedValues) {
  EXPECT_TRUE(rc::check([] {
    const int distinct = *rc::gen::element(2, 10, 100'000);
    const auto drawn = *rc::gen::container<std::vector<int>>(*rc::gen::inRange<size_t>(1, 500),
                                                             rc::gen::inRange(0, distinct));
    std::vector<double> values(drawn.begin(), drawn.end());
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    const double expected = (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
    RC_ASSERT(median_in_place(values) == expected);
  }));
}

TEST(Statistics, SumsStayExactBeyondWhatADoubleHolds) {
  constexpr uint64_t kOdd = (uint64_t{1} << 46) + 1;
  const std::vector<double> values(100'001, static_cast<double>(kOdd));
  EXPECT_EQ(static_cast<uint64_t>(exact_sum(values)), kOdd * values.size());
}

}  // namespace
}  // namespace ridge
