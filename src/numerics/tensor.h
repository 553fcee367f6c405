// A Tensor decodes the packed elements of a dump into numbers.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "numerics/files/dump.h"

namespace ridge::numerics {

/// How elements lie in bytes.
enum class Packing {
  /// Each has whole bytes to itself; a narrower one takes the low bits.
  kBytes,
  /// One stream of bits, the first element in the lowest bits of the first byte.
  kStream,
  /// FP4 in rows of an odd length, each padded to a whole byte.
  kPaddedRows,
  /// FP4 with two rows in each row of bytes, the upper one in the low nibbles.
  kRowPairs,
};

/// Numbers in some format. All axes but the last count as rows. Copies share the bytes.
struct Tensor {
  Dump dump;
  Extents shape;
  const FloatFormat* format = nullptr;
  Packing packing = Packing::kBytes;
  bool nibbles_are_swapped = false;

  size_t size() const { return element_count(shape); }
  size_t columns() const { return shape.back(); }
  size_t rows() const { return size() / columns(); }

  /// Decodes the elements from `first` on, in C order.
  void read(size_t first, std::span<double> values) const;
  double at(size_t index) const;
  /// Returns "[3, 17]".
  std::string place(size_t index) const;
};

/// The ways in which a dump could hold elements of `format`, the likeliest first. Throws an
/// InputError if there is none.
std::vector<Tensor> readings_of(const Dump& dump, const FloatFormat& format);

/// Returns the numbers of a dump that knows its format.
Tensor numbers_of(const Dump& dump);

/// The elements that one task takes on: enough to hide the cost of sharing out the work.
inline constexpr size_t kPartSize = size_t{1} << 17;

inline size_t divide_up(size_t count, size_t size) { return (count + size - 1) / size; }

/// Calls `work(first, size)` for each batch in one part of `count` elements.
void for_batches(size_t count, size_t part, const std::function<void(size_t, size_t)>& work);

}  // namespace ridge::numerics
