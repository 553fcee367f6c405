#include "report/counting.h"

#include <fmt/core.h>

#include "base/text.h"

namespace ridge::inline report {

CountingMethod Counting::method() const {
  if (counted == 0) return CountingMethod::kNotCounted;
  if (rotated) return CountingMethod::kRotation;
  return counted == launches ? CountingMethod::kEveryLaunch : CountingMethod::kSomeLaunches;
}

std::string Counting::description() const {
  if (counted == 0 || (counted == launches && !rotated && incomplete == 0)) return "";
  std::string text = fmt::format("{} of {}", counted, count_of(launches, "launch"));
  if (rotated) text += ", with counter groups taking turns";
  return incomplete > 0 ? text + "; some counters are lacking" : text;
}

}  // namespace ridge::inline report
