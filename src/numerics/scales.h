#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "numerics/tensor.h"

namespace ridge::numerics {

/// A quantised tensor is cut into blocks of this size, and the elements of a block share a scale.
struct ScaleBlock {
  size_t rows = 1;
  size_t columns = 1;

  bool operator==(const ScaleBlock&) const = default;
};

/// What each element of a tensor is multiplied by to give the number that it stands for.
class Scales {
 public:
  /// A tensor without scales has one scale of 1.
  explicit Scales(const Tensor& tensor);
  /// `values` are in C order, one for each block.
  Scales(const Tensor& tensor, ScaleBlock block, const Tensor& values);

  /// Returns null if there are none.
  const FloatFormat* format() const { return format_; }
  /// Returns "tensor", "row", "column" or "block 1x32".
  std::string granularity() const;
  size_t block_size() const { return block_.rows * block_.columns; }
  /// Returns whether dividing by them loses nothing.
  bool are_powers_of_two() const { return are_powers_of_two_; }

  /// Returns the number of blocks, which are counted in C order.
  size_t size() const { return down_ * across_; }
  double of_block(size_t block) const { return of_block(block / across_, block % across_); }
  /// Returns the first element of a block.
  size_t corner(size_t block) const;
  /// The scales of the elements from `first` on.
  void read(size_t first, std::span<double> scales) const;

  /// Calls `visit(down, across, offset, size)` for each run of those elements that lies in a block.
  template <class Visit>
  void for_runs(size_t first, size_t count, const Visit& visit) const;
  size_t block_at(size_t down, size_t across) const { return down * across_ + across; }

  // These give the scales as a kernel may misread them.

  Scales times(double factor) const;
  Scales inverted() const;
  /// Turns the blocks by a right angle, puts the scales in Fortran order, or does both.
  Scales turned(bool blocks, bool order) const;

 private:
  double of_block(size_t down, size_t across) const {
    const size_t index = down * down_stride_ + across * across_stride_;
    const double value = (*values_)[index < values_->size() ? index : index % values_->size()];
    return factor_ * (is_inverted_ ? 1 / value : value);
  }
  void set_block(ScaleBlock block);

  size_t rows_;
  size_t columns_;
  ScaleBlock block_;
  size_t down_ = 1;
  size_t across_ = 1;
  size_t down_stride_ = 1;
  size_t across_stride_ = 1;
  std::shared_ptr<const std::vector<double>> values_;
  const FloatFormat* format_ = nullptr;
  bool are_powers_of_two_ = true;
  double factor_ = 1;
  bool is_inverted_ = false;
};

template <class Visit>
void Scales::for_runs(size_t first, size_t count, const Visit& visit) const {
  if (size() == 1) return visit(0, 0, 0, count);
  size_t offset = 0;
  for (size_t row = first / columns_, column = first % columns_; offset < count;
       ++row, column = 0) {
    const size_t down = row / block_.rows;
    for (size_t across = column / block_.columns; column < columns_ && offset < count; ++across) {
      const size_t end = std::min((across + 1) * block_.columns, columns_);
      const size_t length = std::min(end - column, count - offset);
      visit(down, across, offset, length);
      column += length;
      offset += length;
    }
  }
}

}  // namespace ridge::numerics
