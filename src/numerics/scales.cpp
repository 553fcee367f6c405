#include "numerics/scales.h"

#include <fmt/core.h>

#include "numerics/rounding.h"

namespace ridge::numerics {

Scales::Scales(const Tensor& tensor)
    : rows_(tensor.rows()),
      columns_(tensor.columns()),
      block_{rows_, columns_},
      values_(std::make_shared<std::vector<double>>(1, 1.0)) {}

Scales::Scales(const Tensor& tensor, ScaleBlock block, const Tensor& values) : Scales(tensor) {
  set_block(block);
  std::vector<double> numbers(values.size());
  values.read(0, numbers);
  are_powers_of_two_ =
      std::ranges::all_of(numbers, [](double number) { return number == binade_of(number); });
  values_ = std::make_shared<std::vector<double>>(std::move(numbers));
  format_ = values.format;
}

void Scales::set_block(ScaleBlock block) {
  block_ = {std::min(block.rows, rows_), std::min(block.columns, columns_)};
  down_ = divide_up(rows_, block_.rows);
  across_ = divide_up(columns_, block_.columns);
  down_stride_ = across_;
  across_stride_ = 1;
}

std::string Scales::granularity() const {
  if (size() == 1) return "tensor";
  if (block_ == ScaleBlock{1, columns_}) return "row";
  if (block_ == ScaleBlock{rows_, 1}) return "column";
  return fmt::format("block {}x{}", block_.rows, block_.columns);
}

size_t Scales::corner(size_t block) const {
  return block / across_ * block_.rows * columns_ + block % across_ * block_.columns;
}

void Scales::read(size_t first, std::span<double> scales) const {
  for_runs(first, scales.size(), [&](size_t down, size_t across, size_t offset, size_t length) {
    std::fill_n(&scales[offset], length, of_block(down, across));
  });
}

Scales Scales::times(double factor) const {
  Scales scales = *this;
  scales.factor_ *= factor;
  return scales;
}

Scales Scales::inverted() const {
  Scales scales = *this;
  scales.is_inverted_ = !is_inverted_;
  return scales;
}

Scales Scales::turned(bool blocks, bool order) const {
  Scales scales = *this;
  if (blocks) {
    // A block that spans one axis comes to span the other, whatever their lengths.
    scales.set_block(
        {across_ == 1 ? rows_ : block_.columns, down_ == 1 && rows_ > 1 ? columns_ : block_.rows});
  }
  if (order) {
    scales.down_stride_ = 1;
    scales.across_stride_ = scales.down_;
  }
  return scales;
}

}  // namespace ridge::numerics
