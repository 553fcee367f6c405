#pragma once

// One wave's product of 16 x 16 tiles, from FP16 into FP32. Operands are rows of 16 values; the
// right one is taken transposed.

#include "runtime.h"

#ifndef __HIP__
#include <mma.h>
#endif

namespace zoo {

constexpr unsigned kMatrixSide = 16;
constexpr unsigned kMatrixTile = kMatrixSide * kMatrixSide;

#ifdef __HIP__

using Half = _Float16;
constexpr unsigned kWave = 64;

/// A lane holds four neighbouring values of one row of each operand, and of one column of the sums.
struct Operands {
  using Values = Half __attribute__((ext_vector_type(4)));
  Values left;
  Values right;

  __device__ void load(const Half* a, const Half* b) {
    const unsigned lane = threadIdx.x % kWave;
    const unsigned first = lane % kMatrixSide * kMatrixSide + lane / kMatrixSide * 4;
    for (unsigned i = 0; i < 4; ++i) {
      left[i] = a[first + i];
      right[i] = b[first + i];
    }
  }
};

struct Sums {
  using Values = float __attribute__((ext_vector_type(4)));
  Values values;

  __device__ void fill(float value) { values = value; }
  __device__ void add_product([[maybe_unused]] const Operands& operands) {
#ifdef __HIP_DEVICE_COMPILE__
    values = __builtin_amdgcn_mfma_f32_16x16x16f16(operands.left, operands.right, values, 0, 0, 0);
#endif
  }
  __device__ void store(float* out) const {
    const unsigned lane = threadIdx.x % kWave;
    for (unsigned i = 0; i < 4; ++i) {
      out[(lane / kMatrixSide * 4 + i) * kMatrixSide + lane % kMatrixSide] = values[i];
    }
  }
};

#else

namespace wmma = nvcuda::wmma;
using Half = __half;
constexpr unsigned kWave = 32;

template <class Use, class T, class Layout = void>
using Fragment = wmma::fragment<Use, kMatrixSide, kMatrixSide, kMatrixSide, T, Layout>;

struct Operands {
  Fragment<wmma::matrix_a, Half, wmma::row_major> left;
  Fragment<wmma::matrix_b, Half, wmma::col_major> right;

  __device__ void load(const Half* a, const Half* b) {
    wmma::load_matrix_sync(left, a, kMatrixSide);
    wmma::load_matrix_sync(right, b, kMatrixSide);
  }
};

struct Sums {
  Fragment<wmma::accumulator, float> values;

  __device__ void fill(float value) { wmma::fill_fragment(values, value); }
  __device__ void add_product(const Operands& operands) {
    wmma::mma_sync(values, operands.left, operands.right, values);
  }
  __device__ void store(float* out) const {
    wmma::store_matrix_sync(out, values, kMatrixSide, wmma::mem_row_major);
  }
};

#endif

}  // namespace zoo
