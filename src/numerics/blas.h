#pragma once

namespace ridge {

/// C += A B for dense row-major matrices. A is m by k, and B is k by n or, if transposed, n by k.
struct Product {
  int m = 0;
  int n = 0;
  int k = 0;
  bool b_is_transposed = false;
};

}  // namespace ridge

/// The module's one entry. It runs on the caller's thread, and several threads may call it.
extern "C" void ridge_add_product(const ridge::Product& product, const double* a, const double* b,
                                  double* c);
