// This scanner finds the rows and cells of CSV text, and sets the speed of reading large tables.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ridge::import {

/// Bytes that must be readable before and after text that is split or parsed a word at a time.
inline constexpr size_t kCsvPadding = 64;

inline constexpr size_t kScanBytes = 16;

/// Bit i is set if bytes[i] is `wanted`, for the first kScanBytes.
inline uint64_t positions_of(const char* bytes, char wanted) {
#ifdef __SSE2__
  const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
  return static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(part, _mm_set1_epi8(wanted))));
#else
  uint64_t bits = 0;
  for (size_t i = 0; i < kScanBytes; ++i) bits |= static_cast<uint64_t>(bytes[i] == wanted) << i;
  return bits;
#endif
}

/// Splits CSV text into rows and cells, 64 bytes at a time.
class RowSplitter {
 public:
  /// `text` ends with a line break, and has kCsvPadding readable bytes after it.
  RowSplitter(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves to the next row that has any content. False at the end.
  bool next();

  size_t size() const { return cells_; }
  /// A cell of the current row, with any quotes.
  std::string_view operator[](size_t cell) const {
    return {row_ + starts_[cell], starts_[cell + 1] - starts_[cell] - 1};
  }
  /// Returns the cells from `first` to `last`, each with the separator or line break after it.
  std::string_view cells(size_t first, size_t last) const {
    return {row_ + starts_[first], starts_[last + 1] - starts_[first]};
  }
  /// Returns the current row, with its line break.
  std::string_view row() const { return {row_, rest_.data()}; }
  /// Rows so far, empty ones too, so also the current row's number from 1.
  size_t rows_passed() const { return rows_passed_; }
  char separator() const { return separator_; }

  /// Returns the text after the current row, for a caller that knows rows faster than next().
  std::string_view rest() const { return rest_; }
  void skip_row(size_t bytes) {
    rest_.remove_prefix(bytes);
    ++rows_passed_;
  }

 private:
  void split_row();
  bool row_is_blank() const;

  std::string_view rest_;
  char separator_;
  const char* row_ = nullptr;
  /// Where each cell starts within the row, and where one more would.
  std::vector<uint32_t> starts_;
  size_t cells_ = 0;
  size_t rows_passed_ = 0;
};

/// Counts the bytes before the first separator or line break of padded `text`, ignoring quotes.
inline size_t cell_length(std::string_view text, char separator) {
  for (size_t offset = 0; offset < text.size(); offset += kScanBytes) {
    const char* bytes = text.data() + offset;
    const uint64_t ends =
        positions_of(bytes, separator) | positions_of(bytes, '\n') | positions_of(bytes, '\r');
    if (ends != 0) return offset + static_cast<size_t>(std::countr_zero(ends));
  }
  return text.size();
}

/// Returns the length of the whole rows at the start of `text`. A line break in quotes ends no row.
size_t whole_rows_length(std::string_view text);

}  // namespace ridge::import
