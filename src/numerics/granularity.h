// This works out which elements of a tensor share each of its scales.
#pragma once

#include <string_view>

#include "numerics/scales.h"

namespace ridge::numerics {

/// The axis that a GEMM sums over. A vector of scales belongs to the other one.
enum class SummedAxis { kUnknown, kColumns, kRows };

/// Returns the blocks of `tensor` that `scales` are for: as `stated`, or else as the two shapes
/// imply. Throws if they do not fit.
ScaleBlock find_scale_block(const Tensor& tensor, const Tensor& scales, std::string_view stated,
                            SummedAxis summed);

}  // namespace ridge::numerics
