#include "import/csv/cell.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace ridge::import {
namespace {

bool could_be_grouped_thousands(std::string_view number) {
  constexpr size_t kGroup = 3;
  const size_t mark = number.find('.');
  return mark >= 1 && mark <= kGroup && number.size() == mark + 1 + kGroup &&
         number.front() != '0' && number.find_first_not_of("0123456789.") == std::string::npos;
}

std::string with_decimal_point(std::string_view number) { return replace_all(number, ",", "."); }

/// Whether the number is written with an exponent, and has fewer than `enough` of its digits left.
bool has_lost_digits(std::string_view text, double number, int enough) {
  const std::string_view mantissa = text.substr(0, text.find_first_of("eE"));
  const auto digits = std::ranges::count_if(mantissa, is_digit);
  return mantissa.size() < text.size() && digits < enough &&
         number >= std::pow(10.0, static_cast<double>(digits));
}

}  // namespace

std::string_view unquoted(std::string_view cell) {
  cell = trim(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? cell.substr(1, cell.size() - 2) : cell;
}

bool is_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string cell_text(std::string_view cell) {
  const std::string_view text = unquoted(cell);
  const bool has_quote = text.find('"') != std::string_view::npos;
  return has_quote ? replace_all(text, "\"\"", "\"") : std::string(text);
}

std::optional<double> cell_number(std::string_view cell, char separator) {
  const std::string_view text = trim(unquoted(cell));
  if (separator == ',') return to_double(text);
  const std::string number = with_decimal_point(text);
  return could_be_grouped_thousands(number) ? std::nullopt : to_double(number);
}

std::optional<double> cell_unrounded_number(std::string_view cell, char separator) {
  // With these, a count is right to 0.005%.
  constexpr int kEnoughDigits = 5;
  const auto number = cell_number(cell, separator);
  // Spreadsheets write a capital E. Programs write 1e+06 for a million, and drop only zeros.
  const bool is_rounded = number && cell.find('E') != std::string_view::npos &&
                          has_lost_digits(cell, *number, kEnoughDigits);
  return is_rounded ? std::nullopt : number;
}

std::optional<int64_t> cell_whole_number(std::string_view cell, char separator) {
  if (cell.empty()) return std::nullopt;
  if (const auto whole = to_integer(unquoted(cell)); whole >= 0) return whole;
  const auto number = cell_unrounded_number(cell, separator);
  if (!number || *number < 0 || *number >= 0x1p63 || *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<int64_t>(*number);
}

std::optional<long double> cell_timestamp(std::string_view cell, char separator) {
  const std::string_view text = trim(unquoted(cell));
  if (const auto whole = to_integer(text)) return static_cast<long double>(*whole);
  const auto number = cell_number(text, separator);
  if (!number || std::abs(*number) >= 0x1p63) return std::nullopt;

  if (has_lost_digits(text, *number, std::numeric_limits<int>::max())) return std::nullopt;
  if (text.find_first_of("eE") != std::string_view::npos) return *number;
  const size_t mark = text.find_first_of(".,");
  const auto whole = to_integer(text.substr(0, mark));
  if (!whole || *whole < 0) return *number;
  return static_cast<long double>(*whole) +
         to_double('0' + with_decimal_point(text.substr(mark))).value_or(0);
}

}  // namespace ridge::import
