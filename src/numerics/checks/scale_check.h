#pragma once

#include "numerics/operand.h"

namespace ridge::numerics {

/// This checks that the scales of a quantised tensor are finite, and not negative.
Checked check_scale_values(const Operand& operand);

/// Checks that each scale suits the largest source value of its block.
Checked check_scale_range(const Operand& operand);

/// Returns whether the codes are the source rightly rounded, had the blocks had some other scales.
bool fits_other_scales(const Operand& operand);

}  // namespace ridge::numerics
