// These functions read the text or the number in one cell of a CSV file.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace ridge::import {

/// Returns a cell without surrounding space and quotes. Quotes inside it are still doubled.
std::string_view unquoted(std::string_view cell);

/// Returns whether the text is empty or all digits.
bool is_digits(std::string_view text);

/// Returns a cell's text as its writer meant it.
std::string cell_text(std::string_view cell);

/// Reads a cell's number. Files that commas do not separate may have decimal commas, and in those a
/// number like 16.384 is refused, because it could be either of two.
std::optional<double> cell_number(std::string_view cell, char separator);

/// Works like cell_number, but refuses what a spreadsheet cut to a few digits, as in 1.23E+11.
std::optional<double> cell_unrounded_number(std::string_view cell, char separator);

/// Returns a whole number that is not negative, however it is written.
std::optional<int64_t> cell_whole_number(std::string_view cell, char separator);

/// Returns a time in nanoseconds, which needs more digits than a double has. Nothing if a
/// spreadsheet has rounded digits away, as in 8.1097E+14.
std::optional<long double> cell_timestamp(std::string_view cell, char separator);

/// Reads the common case fast: up to 15 digits, perhaps followed by ".0". Reads up to 16 bytes
/// before the cell's end, which CsvReader's blocks allow. Returns -1 for any other cell.
inline int64_t plain_count(std::string_view cell) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kZeros = 0x3030303030303030;

  // Converts the `count` (1 to 8) digits before `end` at once, as in Lemire's "Number Parsing at a
  // Gigabyte per Second". Anything but a digit sets a bit in `faults`.
  uint64_t faults = 0;
  const auto digits_before = [&](const char* end, size_t count) {
    uint64_t word = 0;
    std::memcpy(&word, end - sizeof word, sizeof word);
    word = (word ^ kZeros) & (~uint64_t{0} << (64 - 8 * count));
    faults |= ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return (word * 10000 + (word >> 32)) & 0xFFFFFFFF;
  };

  const char* end = cell.data() + cell.size();
  if (std::memcmp(end - 2, ".0", 2) == 0) end -= 2;
  const auto count = static_cast<size_t>(end - cell.data());
  if (count - 1 >= 15) return -1;
  const uint64_t value =
      count <= 8 ? digits_before(end, count)
                 : digits_before(end - 8, count - 8) * 100'000'000 + digits_before(end, 8);
  return faults == 0 ? static_cast<int64_t>(value) : -1;
}

/// Works like cell_whole_number, but faster, for a cell of one of CsvReader's blocks.
inline std::optional<int64_t> cell_count(std::string_view cell, char separator) {
  if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9') return cell[0] - '0';
  if (const int64_t count = plain_count(cell); count >= 0) return count;
  return cell_whole_number(cell, separator);
}

/// Works like plain_count, for up to 18 digits: a timestamp has 16 after 12 days of uptime.
inline int64_t plain_long_count(std::string_view cell) {
  constexpr size_t kLowDigits = 9;
  if (cell.size() <= kLowDigits || cell.ends_with(".0")) return plain_count(cell);
  const std::string_view high_digits = cell.substr(0, cell.size() - kLowDigits);
  if (high_digits.size() > kLowDigits || high_digits.ends_with(".0")) return -1;
  const int64_t high = plain_count(high_digits);
  const int64_t low = plain_count(cell.substr(high_digits.size()));
  return (high | low) < 0 ? -1 : high * 1'000'000'000 + low;
}

}  // namespace ridge::import
