// These tables hold the units in which metrics and durations are shown.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline base {

/// What a unit measures, as far as any code needs to tell units apart.
enum class Dimension { kTime, kPercent, kBytes, kOther };

struct Unit {
  std::string_view label;
  Dimension dimension = Dimension::kOther;
};

/// The set of units is closed, so that each has exactly one spelling.
std::optional<Unit> find_unit(std::string_view label);
std::vector<std::string> unit_labels();

/// A unit in which durations are shown.
struct TimeUnit {
  std::string_view label = "ns";
  double nanoseconds = 1;
};

std::optional<TimeUnit> find_time_unit(std::string_view label);

}  // namespace ridge::inline base
