#pragma once

#include <optional>
#include <string>

#include "numerics/rounding.h"
#include "numerics/scales.h"
#include "numerics/tensor.h"
#include "report/validation.h"

namespace ridge::numerics {

/// An operand is a low-precision tensor that a kernel read or wrote, with its scales.
struct Operand {
  /// "A", "B" or "result".
  std::string role;
  Tensor codes;
  Scales scales;
  Rounding rounding = Rounding::kNearest;
  /// What it was converted from, in the same shape.
  std::optional<Tensor> source;
};

/// What came of one check.
struct Checked {
  ValidationCheck check;
  Notes causes;
  Notes notes;
};

}  // namespace ridge::numerics
