// Ridge multiplies matrices through this interface to a BLAS, which it loads only when needed.
#pragma once

namespace ridge::numerics {

/// C += A B for dense row-major matrices. A is m by k, and B is k by n or, if transposed, n by k.
struct Product {
  int m = 0;
  int n = 0;
  int k = 0;
  bool b_is_transposed = false;
};

/// These run on the caller's thread, and several threads may call them.
struct Blas {
  void (*add_fp64)(const Product& product, const double* a, const double* b, double* c);
  void (*add_fp32)(const Product& product, const float* a, const float* b, float* c);
};

}  // namespace ridge::numerics

/// The module's one entry.
extern "C" const ridge::numerics::Blas ridge_blas;
