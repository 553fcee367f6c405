#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "numerics/checks/tolerance.h"

namespace ridge::numerics {

/// This measures how far a kernel's result departs from its reference under one tolerance.
struct Departure {
  struct Element {
    size_t index = 0;
    double stored = 0;
    double expected = 0;
    /// Its error over the error allowed; infinite if it is wrong and that is no number.
    double share = -1;
    bool is_wrong = false;
  };

  size_t wrong = 0;
  size_t out_of_range = 0;
  /// This is a wrong element, if there is any.
  Element worst;
  /// Sums over the elements where all is finite.
  double expected_squares = 0;
  double error_squares = 0;
  double allowed_squares = 0;
  /// This sums each error times the number expected.
  double error_products = 0;

  void add(const Departure& other);
};

/// Compares those parts with `factor` times the reference: once, but under each tolerance.
std::vector<Departure> compare_result(const Operand& result, const Reference& reference,
                                      std::span<const size_t> parts,
                                      std::span<const Tolerance> tolerances, double factor = 1);

}  // namespace ridge::numerics
