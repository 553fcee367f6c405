// These functions summarise many numbers quickly: by their median, extremes or exact sum.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace ridge::inline base {

/// Reorders `values`, which must not be empty or hold NaN.
double median_in_place(std::span<double> values);

/// `values` must not be empty or hold NaN.
std::pair<double, double> min_and_max(std::span<const double> values);

/// The sum of whole numbers below 2^47 is exact up to 2^64. Any NaN makes it NaN.
long double exact_sum(std::span<const double> values);

/// Returns NaN if `whole` is 0.
double percent_of(int64_t part, int64_t whole);

}  // namespace ridge::inline base
