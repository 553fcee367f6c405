// These types describe the floating-point formats, from FP4 to FP64, and decode their bits.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

namespace ridge::numerics {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// What a format does with the patterns that are not ordinary numbers.
enum class Specials {
  /// The top exponent is for infinities and NaNs.
  kIeee,
  /// Only all ones is NaN, and there is no infinity.
  kTopIsNan,
  /// The pattern of negative zero is the one NaN, and there is no infinity.
  kNegativeZeroIsNan,
  kNone,
  /// No sign, zero or subnormals; all ones is NaN.
  kExponentOnly,
};

/// A binary floating-point format. Each exists once, so they are compared by address.
struct FloatFormat {
  std::string_view name;
  int exponent_bits;
  int mantissa_bits;
  int bias;
  Specials specials;
  std::string_view safetensors_type;
  /// Other names that can mean nothing else, between spaces.
  std::string_view aliases;

  bool is_exponent_only() const { return specials == Specials::kExponentOnly; }
  int bits() const { return exponent_bits + mantissa_bits + (is_exponent_only() ? 0 : 1); }
  double smallest_normal() const;
  double largest() const;
  /// This works for formats of up to 32 bits.
  double decode(uint32_t code) const;
  /// Returns the values of all codes, for formats of up to 16 bits.
  std::span<const float> values() const;
  /// Returns the FP8 format with the same fields in the other encoding; null if this is not FP8.
  const FloatFormat* other_encoding() const;
};

std::span<const FloatFormat> float_formats();

/// Returns the format that a user means. `fp8_encoding` is the chip's, "OCP" or "FNUZ", or empty.
/// Throws a UsageError if the name is unknown, or could mean either encoding.
const FloatFormat& format_named(std::string_view name, std::string_view fp8_encoding = {});

}  // namespace ridge::numerics
