#pragma once

#include <optional>

#include "base/units.h"

namespace ridge {

/// How numbers are written for people. JSON ignores it.
struct NumberFormat {
  /// Unset, tables use nanoseconds and summaries whatever reads best.
  std::optional<TimeUnit> time_unit;
  int decimals = 2;

  TimeUnit table_time_unit() const { return time_unit.value_or(TimeUnit()); }

  /// Only durations are converted.
  double scaled(double value, Dimension dimension) const {
    return dimension == Dimension::kTime ? value / table_time_unit().nanoseconds : value;
  }

  std::string_view unit(std::string_view label, Dimension dimension) const {
    return dimension == Dimension::kTime ? table_time_unit().label : label;
  }
};

}  // namespace ridge
