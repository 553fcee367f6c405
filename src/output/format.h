#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "base/number_text.h"
#include "base/units.h"

namespace ridge {

/// How numbers are written for people. JSON ignores it.
struct NumberFormat {
  /// Unset, tables use nanoseconds and summaries whatever reads best.
  std::optional<TimeUnit> time_unit;
  /// Unset, two for small numbers and none from 1,000 on.
  std::optional<int> decimals;

  TimeUnit table_time_unit() const { return time_unit.value_or(TimeUnit()); }

  /// Only durations are converted.
  double scaled(double value, Dimension dimension) const {
    return dimension == Dimension::kTime ? value / table_time_unit().nanoseconds : value;
  }

  /// Empty for kAbsent.
  std::string text(double value, Dimension dimension = Dimension::kOther) const {
    const double shown = scaled(value, dimension);
    if (std::isnan(shown)) return "";
    return with_decimals(shown, decimals.value_or(std::abs(shown) < 999.995 ? 2 : 0));
  }

  /// A time with its unit, for a summary.
  std::string duration(double nanoseconds) const {
    if (std::isnan(nanoseconds)) return "no time";
    if (!time_unit) return brief_duration(nanoseconds);
    return text(nanoseconds, Dimension::kTime).append(" ").append(time_unit->label);
  }

  std::string_view unit(std::string_view label, Dimension dimension) const {
    return dimension == Dimension::kTime ? table_time_unit().label : label;
  }
};

}  // namespace ridge
