#include "numerics/reference/blas.h"

// Every BLAS has these, but they share no header for them.
template <class T>
using Gemm = void(const char* transpose_a, const char* transpose_b, const int* m, const int* n,
                  const int* k, const T* alpha, const T* a, const int* lda, const T* b,
                  const int* ldb, const T* beta, T* c, const int* ldc);
extern "C" Gemm<double> dgemm_;
extern "C" Gemm<float> sgemm_;

namespace {

template <class T, Gemm<T>* kGemm>
void add_product(const ridge::numerics::Product& product, const T* a, const T* b, T* c) {
  const auto& [m, n, k, b_is_transposed] = product;
  const T one = 1;
  // The BLAS is column-major, so it is asked for the transpose of the product.
  kGemm(b_is_transposed ? "T" : "N", "N", &n, &m, &k, &one, b, b_is_transposed ? &k : &n, a, &k,
        &one, c, &n);
}

}  // namespace

const ridge::numerics::Blas ridge_blas = {add_product<double, dgemm_>, add_product<float, sgemm_>};
