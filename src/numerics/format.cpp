#include "numerics/format.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::numerics {
namespace {

using enum Specials;

// From the OCP's 8-bit and Microscaling specifications, and for FNUZ from HIP's documentation.
constexpr auto kFormats = std::to_array<FloatFormat>({
    {"fp8-e4m3-ocp", 4, 3, 7, kTopIsNan, "F8_E4M3", "float8-e4m3fn fp8-e4m3fn mxfp8-e4m3"},
    {"fp8-e4m3-fnuz", 4, 3, 8, kNegativeZeroIsNan, "F8_E4M3FNUZ", "float8-e4m3fnuz fp8-e4m3fnuz"},
    {"fp8-e5m2-ocp", 5, 2, 15, kIeee, "F8_E5M2", "float8-e5m2 mxfp8-e5m2"},
    {"fp8-e5m2-fnuz", 5, 2, 16, kNegativeZeroIsNan, "F8_E5M2FNUZ", "float8-e5m2fnuz fp8-e5m2fnuz"},
    {"fp6-e2m3", 2, 3, 1, kNone, "F6_E2M3", "float6-e2m3fn mxfp6-e2m3"},
    {"fp6-e3m2", 3, 2, 3, kNone, "F6_E3M2", "float6-e3m2fn mxfp6-e3m2 bf6"},
    {"fp4-e2m1", 2, 1, 1, kNone, "F4", "float4-e2m1fn float4-e2m1fn-x2 mxfp4 fp4"},
    {"e8m0", 8, 0, 127, kExponentOnly, "F8_E8M0", "float8-e8m0fnu"},
    {"fp16", 5, 10, 15, kIeee, "F16", "float16"},
    {"bf16", 8, 7, 127, kIeee, "BF16", "bfloat16"},
    {"fp32", 8, 23, 127, kIeee, "F32", "float32"},
    {"fp64", 11, 52, 1023, kIeee, "F64", "float64"},
});

const FloatFormat* find_format(std::string_view name) {
  const auto* found = std::ranges::find_if(kFormats, [&](const FloatFormat& format) {
    return format.name == name || contains(split(format.aliases, ' '), name);
  });
  return found == kFormats.end() ? nullptr : found;
}

/// AMD's instructions call E4M3 "fp8" and E5M2 "bf8".
std::string with_fp8_fields(const std::string& name) {
  if (name == "fp8") return "fp8-e4m3";
  if (name == "bf8") return "fp8-e5m2";
  return name.starts_with("e4m3") || name.starts_with("e5m2") ? "fp8-" + name : name;
}

}  // namespace

double FloatFormat::smallest_normal() const {
  return std::ldexp(1, (is_exponent_only() ? 0 : 1) - bias);
}

double FloatFormat::largest() const {
  const bool top_is_taken = specials == kIeee || is_exponent_only();
  const int exponent = (1 << exponent_bits) - (top_is_taken ? 2 : 1) - bias;
  return std::ldexp(2 - std::ldexp(specials == kTopIsNan ? 2 : 1, -mantissa_bits), exponent);
}

double FloatFormat::decode(uint32_t code) const {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const uint32_t sign_bit = 1U << (exponent_bits + mantissa_bits);
  const uint32_t one = 1U << mantissa_bits;
  const uint32_t mantissa = code % one;
  const int exponent = static_cast<int>(code % sign_bit / one);
  const bool is_subnormal = exponent == 0 && !is_exponent_only();
  double magnitude = is_subnormal ? std::ldexp(mantissa, 1 - bias - mantissa_bits)
                                  : std::ldexp(one + mantissa, exponent - bias - mantissa_bits);
  if (specials == kNegativeZeroIsNan && code == sign_bit) return kNan;
  if (magnitude > largest()) {
    if (specials != kIeee || mantissa != 0) return kNan;
    magnitude = kInfinity;
  }
  return (code & sign_bit) != 0 ? -magnitude : magnitude;
}

std::span<const float> FloatFormat::values() const {
  static std::array<std::once_flag, kFormats.size()> filled;
  static std::array<std::vector<float>, kFormats.size()> tables;
  const auto index = static_cast<size_t>(this - kFormats.data());
  std::call_once(filled[index], [&] {
    for (uint32_t code = 0; code < 1U << bits(); ++code) {
      tables[index].push_back(static_cast<float>(decode(code)));
    }
  });
  return tables[index];
}

const FloatFormat* FloatFormat::other_encoding() const {
  const auto* found = std::ranges::find_if(kFormats, [&](const FloatFormat& other) {
    return &other != this && other.exponent_bits == exponent_bits &&
           other.mantissa_bits == mantissa_bits;
  });
  return found == kFormats.end() ? nullptr : found;
}

std::span<const FloatFormat> float_formats() { return kFormats; }

const FloatFormat& format_named(std::string_view name, std::string_view fp8_encoding) {
  const std::string spelt =
      with_fp8_fields(replace_all(replace_all(to_lower(name), "torch.", ""), "_", "-"));
  if (const FloatFormat* format = find_format(spelt)) return *format;
  if (const FloatFormat* format = find_format(spelt + '-' + to_lower(fp8_encoding))) return *format;
  if (find_format(spelt + "-ocp") != nullptr) {
    throw UsageError(
        "'{0}' could be {1}-ocp or {1}-fnuz, whose values differ by a factor of 2; name one, or "
        "give the --arch of a chip that has FP8",
        name, spelt);
  }
  throw UsageError("'{}' is not one format; choose from {}", name,
                   join(mapped(kFormats, [](auto& one) { return std::string(one.name); }), ", "));
}

}  // namespace ridge::numerics
