#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "numerics/rounding.h"

namespace ridge::numerics {

/// A request names the tensors that the user wants validated. What was not given is empty.
struct OperandRequest {
  std::string codes;
  std::string format;
  std::string source;
  /// A tensor, or a number.
  std::string scale;
  std::string granularity;
};

struct ValidationRequest {
  std::string name;
  std::string arch;
  OperandRequest a;
  OperandRequest b;
  OperandRequest result;
  std::string scale_format;
  /// "kn" or "nk".
  std::string layout_b;
  Rounding rounding = Rounding::kNearest;
  Rounding result_rounding = Rounding::kNearest;
  bool static_scales = false;

  std::string reference;
  std::optional<size_t> reduction;
  std::string accumulator;
  std::optional<double> relative_tolerance;
  std::optional<double> absolute_tolerance;
};

}  // namespace ridge::numerics
