#pragma once

// Kernels that the matrix cores limit.

#include "matrix_core.h"
#include "trial.h"

namespace zoo {

/// Independent sums in each wave, so that no product waits for the one before.
constexpr unsigned kChains = 4;
constexpr unsigned kMatrixBlocks = 4096;
constexpr unsigned kMatrixOutputs = kMatrixBlocks * (kBlock / kWave) * kChains * kMatrixTile;

/// Adds up the product of operands that are kDepth tiles deep, `steps` times over.
template <unsigned kDepth>
__device__ void multiply_resident(const Half* in, float* out, int steps) {
  Operands operands[kDepth];
  for (unsigned k = 0; k < kDepth; ++k) {
    operands[k].load(in + 2 * k * kMatrixTile, in + (2 * k + 1) * kMatrixTile);
  }
  Sums sums[kChains];
  for (unsigned i = 0; i < kChains; ++i) sums[i].fill(static_cast<float>(i));
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (unsigned i = 0; i < kDepth * kChains; ++i) {
      sums[i % kChains].add_product(operands[i / kChains]);
    }
  }
  for (unsigned i = 0; i < kChains; ++i) {
    sums[i].store(out + (global_id() / kWave * kChains + i) * kMatrixTile);
  }
}

__global__ void zero_padding_before(const Half* in, float* out, int steps) {
  multiply_resident<4>(in, out, steps);
}

__global__ void zero_padding_after(const Half* in, float* out, int steps) {
  multiply_resident<3>(in, out, steps);
}

inline void zero_padding(const Trial& trial) {
  const std::vector<float> values = digits();
  std::vector<Half> padded(values.begin(), values.begin() + 2 * 3 * kMatrixTile);
  padded.resize(2 * 4 * kMatrixTile, Half(0.0F));
  const Array<Half> in(padded.size(), padded);
  const int steps = trial.steps(100);
  trial.run(
      kMatrixOutputs,
      [&](float* out) { zero_padding_before<<<kMatrixBlocks, kBlock>>>(in.data(), out, steps); },
      [&](float* out) { zero_padding_after<<<kMatrixBlocks, kBlock>>>(in.data(), out, steps); });
}

}  // namespace zoo
