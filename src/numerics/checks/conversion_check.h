#pragma once

#include <optional>

#include "numerics/operand.h"

namespace ridge::numerics {

/// This checks that each code is its source value over its scale, rightly rounded and packed. The
/// operand must have a source. If only the scales can be at fault, the failure is put down to them.
Checked check_conversion(const Operand& operand);

/// Returns a failure if the file itself says that it is in the other FP8 encoding.
std::optional<Checked> object_to_encoding(const Operand& operand);

/// Returns a failure if a GEMM's input holds NaN or infinity, as a result of NaN would then pass.
std::optional<Checked> object_to_specials(const Operand& operand);

}  // namespace ridge::numerics
