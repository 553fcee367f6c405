#include "base/finger.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <vector>

namespace ridge {
namespace {

TEST(Finger, FindsWhatABinarySearchDoesWhereverItWasBefore) {
  EXPECT_TRUE(rc::check([] {
    const auto numbers = rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 50));
    Finger finger;
    for (int list = 0; list < 3; ++list) {
      std::vector<int> sorted = *numbers;
      std::ranges::sort(sorted);
      for (const int wanted : *numbers) {
        const auto found = finger.partition_point(sorted, [&](int one) { return one < wanted; });
        RC_ASSERT(found == std::ranges::lower_bound(sorted, wanted));
      }
    }
  }));
}

}  // namespace
}  // namespace ridge
