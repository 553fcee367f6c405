#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/column.h"
#include "report/description/describe.h"

namespace ridge::inline report {

/// A Measurement is the value of one quantity for one kernel. Missing says why it has none.
BOOST_DEFINE_FIXED_ENUM_CLASS(Missing, uint8_t, kNo, kNotCollected, kUnsupported, kUndefined,
                              kDamaged)

/// Gives words such as "not collected", and nothing for kNo.
std::string_view to_string(Missing missing);

/// Any number of a Measurement may be kAbsent.
struct Measurement {
  double value = kAbsent;
  /// These are taken over the dispatches. Without a value, min and max are the bounds that it lies
  /// between, or the range of a launch property that varies.
  double min = kAbsent;
  double median = kAbsent;
  double max = kAbsent;
  /// The value speaks for so many of the kernel's dispatches.
  uint32_t dispatches = 0;
  Missing missing = Missing::kNotCollected;
  /// The counters gave a result that is physically impossible.
  bool impossible = false;

  bool has_value() const { return missing == Missing::kNo; }
  bool is_range() const { return !has_value() && !std::isnan(min); }
  std::optional<std::array<double, 2>> range() const {
    return is_range() ? std::optional(std::array{min, max}) : std::nullopt;
  }
};
RIDGE_DESCRIBE(Measurement, value, min, median, max, (range, kIfPresent, kFinite),
               (impossible, kIfPresent), (missing, kOrNull));

}  // namespace ridge::inline report
