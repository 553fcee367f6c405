#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "formula/expression.h"

namespace ridge::inline formula {

/// A program computes a formula over whole columns. An absent or undefined number is NaN, and so is
/// every result that depends on one; there are no infinities.
class Program {
 public:
  /// Names the result of a step.
  using Value = uint32_t;

  Value constant(double number);
  /// Returns the column that evaluate() is given at this index.
  Value input(size_t index);
  /// Adds a row-by-row operation. One that takes two operands also takes more, from the left.
  /// Constants are folded, and equal steps are computed once.
  Value apply(Op op, std::span<const Value> operands);
  Value apply(Op op, Value left, Value right) { return apply(op, std::array{left, right}); }

  /// Comes after all steps.
  void set_result(Value value);

  /// Computes out.size() rows. Each input has at least as many.
  void evaluate(std::span<const double* const> inputs, std::span<double> out) const;
  /// Computes one row.
  double evaluate(std::span<const double> inputs) const;

  bool operator==(const Program&) const = default;

 private:
  struct Step {
    /// kNumber for a constant, kCounter for an input.
    Op op = Op::kNumber;
    /// The result is this step "and" others, so it is false as soon as this is.
    bool is_conjunct = false;
    std::array<Value, 3> operands{};
    /// A constant's bits, so that NaN equals itself, or an input's index.
    uint64_t payload = 0;

    bool operator==(const Step&) const = default;
  };

  Value add(const Step& step);

  std::vector<Step> steps_;
  Value result_ = 0;
};

}  // namespace ridge::inline formula
