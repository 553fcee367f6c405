// A reference gives the values that a kernel's result should have.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "numerics/operand.h"

namespace ridge::numerics {

/// A batch of what the result should be, with what the tolerance needs to know of its sums.
struct Expected {
  size_t first = 0;
  size_t size = 0;
  const double* value = nullptr;
  /// About the largest magnitude that the running sum takes.
  const double* reach = nullptr;
  /// The number of positive products less that of negative ones. Zero unless asked for.
  const double* lean = nullptr;
};

/// What a result is compared with, in parts that threads can take on.
class Reference {
 public:
  using Use = std::function<void(const Expected&)>;

  virtual ~Reference() = default;

  virtual size_t part_count() const = 0;
  virtual void produce(size_t part, const Use& use) const = 0;
  virtual size_t part_of(size_t element) const = 0;
  /// Parts that depend on all of the input between them.
  virtual std::vector<size_t> covering_parts() const = 0;
};

/// A times B, in FP64, from their dequantised values.
struct Gemm {
  Operand a;
  Operand b;
  /// B is N by K, not K by N.
  bool b_is_transposed = false;
};

std::unique_ptr<Reference> gemm_reference(const Gemm& gemm, bool with_lean);

/// Takes the user's tensor. Its sums of `reduction` terms can only be guessed from their results.
std::unique_ptr<Reference> given_reference(const Tensor& tensor, size_t reduction);

}  // namespace ridge::numerics
