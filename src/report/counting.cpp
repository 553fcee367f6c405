#include "report/counting.h"

#include <fmt/core.h>

#include "base/text.h"

namespace ridge {

std::string_view Counting::method() const {
  if (counted == 0) return "not_counted";
  if (rotated) return "rotation";
  return counted == launches ? "every_launch" : "some_launches";
}

std::string Counting::description() const {
  if (counted == 0 || (counted == launches && !rotated && incomplete == 0)) return "";
  std::string text = fmt::format("{} of {}", counted, count_of(launches, "launch"));
  if (rotated) text += ", with counter groups taking turns";
  return incomplete > 0 ? text + "; some counters are lacking" : text;
}

}  // namespace ridge
