#pragma once

#include <variant>

#include "numerics/checks/tolerance.h"

namespace ridge::numerics {

struct MathCheck {
  Operand result;
  std::variant<Gemm, Tensor> reference;
  Tolerance tolerance;
  /// A narrower one that the kernel may have had instead, if the user named none.
  const Accumulator* fallback = nullptr;
  /// False if the inputs are known not to be FP8.
  bool may_have_fp8_inputs = true;
};

struct CheckedMath : Checked {
  /// The one that the result was held to.
  const Accumulator* accumulator = nullptr;
};

CheckedMath check_math(const MathCheck& check);

}  // namespace ridge::numerics
