#pragma once

#include <optional>
#include <string_view>

#include "numerics/operand.h"
#include "numerics/request.h"

namespace ridge::numerics {

/// This holds the opened tensors of a request, in shapes that fit each other.
struct Operands {
  std::optional<Operand> a;
  std::optional<Operand> b;
  bool b_is_transposed = false;
  std::optional<Operand> result;
  std::optional<Tensor> reference;
};

/// `fp8_encoding` is the chip's, or empty.
Operands open_operands(const ValidationRequest& request, std::string_view fp8_encoding);

}  // namespace ridge::numerics
