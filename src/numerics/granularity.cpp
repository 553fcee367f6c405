#include "numerics/granularity.h"

#include <bit>

#include "base/error.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::numerics {
namespace {

/// The block of the OCP's microscaling formats.
constexpr ScaleBlock kMxBlock{1, 32};

ScaleBlock parse_block(const Tensor& tensor, std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "tensor") return {tensor.rows(), tensor.columns()};
  if (word == "row") return {1, tensor.columns()};
  if (word == "column") return {tensor.rows(), 1};
  if (word == "mx" || word == "block") return kMxBlock;
  const Extents sides = parse_shape(word);
  if (sides.empty() || sides.size() > 2 || contains(sides, 0)) {
    throw UsageError(
        "a granularity is tensor, row, column, mx, or a block such as 128 or "
        "128x128, not '{}'",
        text);
  }
  return {sides.size() == 2 ? sides.front() : 1, sides.back()};
}

bool is_vector(const Tensor& scales) { return scales.rows() == 1 || scales.columns() == 1; }

Extents grid_of(const Tensor& tensor, ScaleBlock block) {
  return {divide_up(tensor.rows(), block.rows), divide_up(tensor.columns(), block.columns)};
}

bool fits(const Tensor& tensor, const Tensor& scales, ScaleBlock block) {
  const Extents grid = grid_of(tensor, block);
  return scales.size() == element_count(grid) &&
         (is_vector(scales) || grid.back() == 1 || scales.columns() == grid.back());
}

/// The side that cuts `length` into `count` blocks. The last may be short if it is a power of two.
size_t side_of(size_t length, size_t count) {
  const size_t side = std::bit_ceil(divide_up(length, count));
  return divide_up(length, side) == count ? side : std::max<size_t>(length / count, 1);
}

/// The likeliest first.
std::vector<ScaleBlock> candidates(const Tensor& tensor, const Tensor& scales, SummedAxis summed) {
  const ScaleBlock row{1, tensor.columns()};
  const ScaleBlock column{tensor.rows(), 1};
  std::vector<ScaleBlock> blocks = {{tensor.rows(), tensor.columns()}};
  if (is_vector(scales)) {
    const bool lies_flat = scales.shape.size() > 1 && scales.rows() == 1;
    const bool prefers_columns =
        summed == SummedAxis::kUnknown ? lies_flat : summed == SummedAxis::kRows;
    blocks.push_back(prefers_columns ? column : row);
    if (scales.shape.size() == 1 && scales.format->is_exponent_only()) blocks.push_back(kMxBlock);
    blocks.push_back(prefers_columns ? row : column);
  }
  if (scales.shape.size() > 1 || tensor.rows() == 1) {
    const ScaleBlock block{side_of(tensor.rows(), scales.rows()),
                           side_of(tensor.columns(), scales.columns())};
    if (grid_of(tensor, block).back() == scales.columns()) blocks.push_back(block);
  }
  if (scales.shape.size() == 1 || scales.columns() == 1) blocks.push_back(kMxBlock);
  return blocks;
}

/// Such scales would also fit blocks of an odd shape. For a square tensor they are those of
/// columns.
bool are_transposed_mx(const Tensor& tensor, const Tensor& scales) {
  const auto grid = grid_of(tensor, kMxBlock);
  return scales.format->is_exponent_only() && tensor.rows() != tensor.columns() &&
         !is_vector(scales) && grid.front() != grid.back() && scales.rows() == grid.back() &&
         scales.columns() == grid.front();
}

}  // namespace

ScaleBlock find_scale_block(const Tensor& tensor, const Tensor& scales, std::string_view stated,
                            SummedAxis summed) {
  if (!stated.empty()) {
    const ScaleBlock block = parse_block(tensor, stated);
    if (fits(tensor, scales, block)) return block;
    throw InputError("{} has {} scales, but {} elements need {} at the granularity '{}'",
                     scales.dump.name, shape_text(scales.shape), shape_text(tensor.shape),
                     shape_text(grid_of(tensor, block)), stated);
  }
  if (are_transposed_mx(tensor, scales)) {
    throw InputError(
        "{} has {} scales, which look like those of MX transposed; transpose them, or give "
        "--granularity",
        scales.dump.name, shape_text(scales.shape));
  }
  for (const ScaleBlock block : candidates(tensor, scales, summed)) {
    if (fits(tensor, scales, block)) return block;
  }
  throw InputError(
      "{} has {} scales, which fit neither the rows, the columns nor any blocks of {} "
      "elements",
      scales.dump.name, shape_text(scales.shape), shape_text(tensor.shape));
}

}  // namespace ridge::numerics
