// These types tell whether numbers were rightly rounded to a floating-point format.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "numerics/format.h"

// This marks the hottest loops. AVX2 alone fuses no operations, so both versions give the same
// bits. Clang omits inline functions that only clones call, and ThreadSanitizer cannot load clones.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define RIDGE_ALSO_AVX2 [[gnu::target_clones("avx2", "default")]]
#else
#define RIDGE_ALSO_AVX2
#endif

namespace ridge::numerics {

enum class Rounding {
  /// Ties go to the even neighbour.
  kNearest,
  /// Towards zero.
  kTruncate,
  /// To either neighbour.
  kStochastic,
};

std::string_view to_string(Rounding rounding);

/// Returns the power of two at or below a number's magnitude.
inline double binade_of(double value) {
  constexpr uint64_t kExponentField = 0x7ffULL << 52;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & kExponentField);
}

/// The numbers that a format can hold.
class NumberLine {
 public:
  explicit NumberLine(const FloatFormat& format)
      : smallest_normal_(format.smallest_normal()),
        epsilon_(std::ldexp(1, -format.mantissa_bits)),
        largest_(format.largest()),
        lowest_(format.is_exponent_only() ? smallest_normal_ : -largest_) {}

  double largest() const { return largest_; }
  /// Returns the distance between the two that `value` lies between.
  double step(double value) const {
    return std::max(binade_of(value), smallest_normal_) * epsilon_;
  }
  double saturate(double value) const { return std::min(std::max(value, lowest_), largest_); }

  // These two round as if the exponent had no upper limit.

  double nearest(double value) const {
    // In a sum with this, the processor's own rounding drops all bits below the step.
    const double shift = epsilon_ > 0x1p-52 ? step(value) * 0x1p52 : 0;
    return std::copysign(std::abs(value) + shift - shift, value);
  }
  double truncated(double value) const {
    const double near = nearest(value);
    return std::abs(near) > std::abs(value) ? near - std::copysign(step(value), value) : near;
  }

 private:
  double smallest_normal_;
  double epsilon_;
  double largest_;
  double lowest_;
};

/// Tensors are worked through in batches that stay in the first-level cache.
inline constexpr size_t kBatch = 512;
using Batch = std::array<double, kBatch>;

/// Numbers that were stored in a format, and the range that each should have been rounded from.
struct RoundedBatch {
  size_t size = 0;
  Batch stored;
  Batch low;
  Batch high;
  /// Set by judge: 1 for those that are wrong, else 0.
  Batch wrong;

  struct Counts {
    size_t wrong = 0;
    /// Right, but for a number that the format cannot hold.
    size_t out_of_range = 0;
  };

  /// Overflow may saturate or not, as the OCP allows. Zero may have either sign.
  Counts judge(const FloatFormat& format, Rounding rounding);
  /// Takes the range as it is, with no allowance for rounding.
  Counts judge_exactly();
};

}  // namespace ridge::numerics
