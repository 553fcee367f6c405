// The work of an operator is modelled from the sizes of its arguments, where no counter tells it.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "catalog/program_definitions.h"
#include "model/operators.h"

namespace ridge::analysis {

struct Tensor {
  double elements = 0;
  /// This is null if the trace does not tell.
  const ElementType* type = nullptr;

  double bytes() const;
  auto operator<=>(const Tensor&) const = default;
};

/// This is the least that one call must compute, read and write.
struct OperatorWork {
  double flops = 0;
  std::vector<Tensor> reads;
  std::vector<Tensor> writes;
  /// It passes over its elements once, and so could be part of another kernel.
  bool is_fusable = false;
  /// It reads the tensor that it writes.
  bool is_in_place = false;

  /// This is kAbsent unless every tensor has a type.
  double bytes() const;
  double elements() const;
  /// Gives the first of its tensors with the most elements.
  Tensor largest() const;
};

/// Gives nothing if no model fits the operator, or its arguments are not those that the model
/// needs.
std::optional<OperatorWork> model_work(const OperatorSite& site, const std::string& family,
                                       const ProgramDefinitions& definitions);

/// Gives "8944x1024, 1024x2816 bf16", or nothing for a site without tensors.
std::string describe_shapes(const OperatorSite& site, const ProgramDefinitions& definitions);

}  // namespace ridge::analysis
