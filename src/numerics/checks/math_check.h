// This check compares a kernel's result with a reference, and looks for the cause of a failure.
#pragma once

#include <variant>

#include "numerics/checks/tolerance.h"

namespace ridge::numerics {

struct MathCheck {
  Operand result;
  std::variant<Gemm, Tensor> reference;
  Tolerance tolerance;
  /// If the user named no accumulator, the kernel may have had this narrower one instead.
  const Accumulator* fallback = nullptr;
  /// False if the inputs are known not to be FP8.
  bool may_have_fp8_inputs = true;
};

struct CheckedMath : Checked {
  /// The result was held to the tolerance of this accumulator.
  const Accumulator* accumulator = nullptr;
};

CheckedMath check_math(const MathCheck& check);

}  // namespace ridge::numerics
