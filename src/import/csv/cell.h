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

/// Reads the common case fast: up to `kMostDigits` digits, perhaps followed by ".0". Reads up to 24
/// bytes before the cell's end, which CsvReader's blocks allow. Returns -1 for any other cell.
template <size_t kMostDigits>
inline int64_t plain_digits(std::string_view cell) {
  static_assert(std::endian::native == std::endian::little && kMostDigits <= 18);
  constexpr uint64_t kEightDigits = 100'000'000;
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
  if (count - 1 >= kMostDigits) return -1;
  uint64_t value = 0;
  if (count <= 8) {
    value = digits_before(end, count);
  } else if (kMostDigits <= 16 || count <= 16) {
    value = digits_before(end - 8, count - 8) * kEightDigits + digits_before(end, 8);
  } else {
    value = digits_before(end - 16, count - 16) * kEightDigits + digits_before(end - 8, 8);
    value = value * kEightDigits + digits_before(end, 8);
  }
  return faults == 0 ? static_cast<int64_t>(value) : -1;
}

/// A double holds any such count exactly.
inline int64_t plain_count(std::string_view cell) { return plain_digits<15>(cell); }

/// A timestamp has 16 digits after 12 days of uptime.
inline int64_t plain_long_count(std::string_view cell) { return plain_digits<18>(cell); }

/// Works like cell_whole_number, but faster, for a cell of one of CsvReader's blocks.
inline std::optional<int64_t> cell_count(std::string_view cell, char separator) {
  if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9') return cell[0] - '0';
  if (const int64_t count = plain_count(cell); count >= 0) return count;
  return cell_whole_number(cell, separator);
}

}  // namespace ridge::import
