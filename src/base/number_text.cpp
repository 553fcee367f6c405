#include "base/number_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>

namespace ridge::inline base {
namespace {

std::string scaled(double value, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return brief(value).append(" ").append(*unit);
}

}  // namespace

void append_exact(std::string& text, double value) {
  std::array<char, 32> digits;
  // Whole numbers are the common case, are much faster to print, and look wrong as 1e+06.
  const bool whole = std::abs(value) < 0x1p63 && value == std::trunc(value);
  const auto result = whole
                          ? std::to_chars(digits.begin(), digits.end(), static_cast<int64_t>(value))
                          : std::to_chars(digits.begin(), digits.end(), value);
  text.append(digits.begin(), result.ptr);
}

std::string with_decimals(double value, int decimals) {
  std::array<char, 400> digits;
  const auto result = std::to_chars(digits.begin(), digits.end(), std::abs(value),
                                    std::chars_format::fixed, decimals);
  std::string text(digits.begin(), result.ptr);
  for (size_t at = std::min(text.find('.'), text.size()); at > 3;) text.insert(at -= 3, 1, ',');
  return value < 0 ? '-' + text : text;
}

std::string with_sign(double value, int decimals) {
  std::string digits = with_decimals(std::abs(value), decimals);
  if (digits.find_first_not_of("0.") == std::string::npos) return digits;
  return (value < 0 ? '-' : '+') + digits;
}

std::string brief(double value) {
  if (value == std::trunc(value)) return with_decimals(value, 0);
  // The factor makes 9.996 count as 10.0, not 10.00.
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005)));
  return with_decimals(value, std::clamp(2 - magnitude, 0, 6));
}

std::string brief_duration(double nanoseconds) {
  return scaled(nanoseconds, {"ns", "us", "ms", "s"});
}

std::string brief_rate(double giga, std::string_view unit) {
  return scaled(giga, {"G", "T", "P"}).append(unit);
}

std::string brief_bytes(double bytes) { return scaled(bytes, {"B", "kB", "MB", "GB", "TB"}); }

}  // namespace ridge::inline base
