#include "import/csv/row_splitter.h"

#include <algorithm>

#include "import/csv/cell.h"

namespace ridge::import {
namespace {

constexpr size_t kStride = 64;

uint64_t positions_in_stride(const char* bytes, char wanted) {
  uint64_t bits = 0;
  for (size_t at = 0; at < kStride; at += kScanBytes) {
    bits |= positions_of(bytes + at, wanted) << at;
  }
  return bits;
}

/// Bit i is set if an odd number of bits up to i are, which for quotes means "inside quotes".
uint64_t prefix_parity(uint64_t bits) {
  for (size_t shift = 1; shift < kStride; shift *= 2) bits ^= bits << shift;
  return bits;
}

}  // namespace

void RowSplitter::split_row() {
  row_ = rest_.data();
  size_t cells = 0;
  size_t length = rest_.size() - 1;  // If a quote is never closed, the row takes all the rest.
  uint64_t carried_quote = 0;
  for (size_t offset = 0; offset < rest_.size(); offset += kStride) {
    const char* bytes = row_ + offset;
    const uint64_t quoted = prefix_parity(positions_in_stride(bytes, '"')) ^ carried_quote;
    carried_quote = (quoted >> (kStride - 1)) != 0 ? ~uint64_t{0} : 0;
    const size_t left = rest_.size() - offset;
    const uint64_t usable = ~quoted & (left < kStride ? (uint64_t{1} << left) - 1 : ~uint64_t{0});
    const uint64_t breaks =
        (positions_in_stride(bytes, '\n') | positions_in_stride(bytes, '\r')) & usable;
    uint64_t separators = positions_in_stride(bytes, separator_) & usable & (breaks ^ (breaks - 1));

    if (starts_.size() < cells + kStride + 2) starts_.resize(2 * (cells + kStride + 2));
    uint32_t* starts = starts_.data();
    for (; separators != 0; separators &= separators - 1) {
      starts[++cells] = static_cast<uint32_t>(offset + 1) + std::countr_zero(separators);
    }
    if (breaks != 0) {
      length = offset + static_cast<size_t>(std::countr_zero(breaks));
      break;
    }
  }
  cells_ = cells + 1;
  starts_[cells_] = static_cast<uint32_t>(length + 1);
  skip_row(length + (rest_.substr(length).starts_with("\r\n") ? 2 : 1));
}

bool RowSplitter::row_is_blank() const {
  for (size_t cell = 0; cell < cells_; ++cell) {
    if (!unquoted((*this)[cell]).empty()) return false;
  }
  return true;
}

bool RowSplitter::next() {
  while (!rest_.empty()) {
    split_row();
    if (!row_is_blank()) return true;
  }
  return false;
}

size_t whole_rows_length(std::string_view text) {
  uint8_t quoted = 0;
  for (const char c : text) quoted ^= static_cast<uint8_t>(c == '"');
  for (size_t length = text.size(); length > 0; --length) {
    const char last = text[length - 1];
    // A final carriage return may be the first half of a line break.
    if (quoted == 0 && (last == '\n' || (last == '\r' && length < text.size()))) return length;
    quoted ^= static_cast<uint8_t>(last == '"');
  }
  return 0;
}

}  // namespace ridge::import
