#pragma once

#include <optional>

#include "numerics/operand.h"

namespace ridge::numerics {

/// Whether each code is its source over its scale, rightly rounded and packed. The operand has a
/// source. The check is one of the scales if only those can be at fault.
Checked check_conversion(const Operand& operand);

/// A failure if the file itself says that it is in the other FP8 encoding.
std::optional<Checked> object_to_encoding(const Operand& operand);

/// A failure if an input of a GEMM holds NaN or infinity, since a result of NaN would then pass.
std::optional<Checked> object_to_specials(const Operand& operand);

}  // namespace ridge::numerics
