#include "base/number_text.h"

#include <gtest/gtest.h>

namespace ridge {
namespace {

TEST(NumberText, AChangeTooSmallToShowHasNoSign) {
  EXPECT_EQ(with_sign(-0.04, 1), "0.0");
  EXPECT_EQ(with_sign(0.04, 1), "0.0");
  EXPECT_EQ(with_sign(-0.06, 1), "-0.1");
  EXPECT_EQ(with_sign(1000, 1), "+1,000.0");
}

}  // namespace
}  // namespace ridge
