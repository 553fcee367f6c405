#pragma once

// Kernels that the LDS limits.

#include "tiles.h"

namespace zoo {

__global__ void bank_conflicts_before(const float* in, float* out) { transpose_tile<0>(in, out); }
__global__ void bank_conflicts_after(const float* in, float* out) { transpose_tile<1>(in, out); }

inline void bank_conflicts(const Trial& trial) {
  trial.map(kStream, kStream, {bank_conflicts_before, kTransposeBlocks},
            {bank_conflicts_after, kTransposeBlocks});
}

__global__ void small_tiles_before(const float* in, float* out) {
  multiply_tile<1>(in, in + kMatrix, out);
}

__global__ void small_tiles_after(const float* in, float* out) {
  multiply_tile<8>(in, in + kMatrix, out);
}

inline void small_tiles(const Trial& trial) {
  trial.map(2 * kMatrix, kMatrix, {small_tiles_before, product_blocks(1)},
            {small_tiles_after, product_blocks(8)});
}

}  // namespace zoo
