#pragma once

#include "numerics/operand.h"

namespace ridge::numerics {

/// Whether every scale is finite, and not negative.
Checked check_scale_values(const Operand& operand);

/// Whether each scale suits the largest source value of its block.
Checked check_scale_range(const Operand& operand);

/// Whether the codes are the source rightly rounded, had the blocks had some other scales.
bool fits_other_scales(const Operand& operand);

}  // namespace ridge::numerics
