#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "model/column.h"

namespace ridge {

/// Why a value is absent.
enum class Missing : uint8_t { kNo, kNotCollected, kUnsupported, kUndefined, kDamaged };

/// "not collected", or empty for kNo.
std::string_view to_string(Missing missing);

/// One quantity of one kernel. Any of its numbers may be kAbsent.
struct Measurement {
  double value = kAbsent;
  /// Over the dispatches. Without a value, min and max are the bounds that it lies between, or the
  /// range of a launch property that varies.
  double min = kAbsent;
  double median = kAbsent;
  double max = kAbsent;
  /// How many of the kernel's dispatches the value speaks for.
  uint32_t dispatches = 0;
  Missing missing = Missing::kNotCollected;
  /// The counters gave a result that is physically impossible.
  bool impossible = false;

  bool has_value() const { return missing == Missing::kNo; }
  bool is_range() const { return !has_value() && !std::isnan(min); }
};

}  // namespace ridge
