#include "numerics/blas.h"

// Every BLAS has this, but they share no header for it.
extern "C" void dgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n,
                       const int* k, const double* alpha, const double* a, const int* lda,
                       const double* b, const int* ldb, const double* beta, double* c,
                       const int* ldc);

void ridge_add_product(const ridge::Product& product, const double* a, const double* b, double* c) {
  const auto& [m, n, k, b_is_transposed] = product;
  const double one = 1;
  // The BLAS is column-major, so it is asked for the transpose of the product.
  dgemm_(b_is_transposed ? "T" : "N", "N", &n, &m, &k, &one, b, b_is_transposed ? &k : &n, a, &k,
         &one, c, &n);
}
