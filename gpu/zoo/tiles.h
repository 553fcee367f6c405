#pragma once

// Tiled algorithms that several pairs share.

#include "trial.h"

namespace zoo {

constexpr unsigned kTile = 64;
constexpr unsigned kTransposeBlocks = kStream / (kTile * kTile);

/// Transposes one tile through the LDS. Reading a column conflicts 32 ways with no padding, 2 ways
/// with a padding of 2, and not at all with 1.
template <unsigned kPadding>
__device__ void transpose_tile(const float* in, float* out) {
  constexpr unsigned kRowsAtOnce = kBlock / kTile;
  __shared__ float tile[kTile][kTile + kPadding];
  const unsigned left = blockIdx.x % (kSide / kTile) * kTile;
  const unsigned top = blockIdx.x / (kSide / kTile) * kTile;
  const unsigned x = threadIdx.x % kTile;
  const unsigned y = threadIdx.x / kTile;
#pragma unroll
  for (unsigned row = 0; row < kTile; row += kRowsAtOnce) {
    tile[y + row][x] = in[(top + y + row) * kSide + left + x];
  }
  __syncthreads();
#pragma unroll
  for (unsigned row = 0; row < kTile; row += kRowsAtOnce) {
    out[(left + y + row) * kSide + top + x] = tile[x][y + row];
  }
}

/// The side of the matrices that are multiplied.
constexpr unsigned kOrder = 2048;
constexpr unsigned kMatrix = kOrder * kOrder;
/// The side of a square workgroup.
constexpr unsigned kSquare = 16;

constexpr unsigned product_blocks(unsigned patch) { return kMatrix / (kBlock * patch * patch); }

/// One tile of a matrix product, staged in the LDS. Each work-item keeps kPatch x kPatch results in
/// registers, so it uses each value that it reads kPatch times.
template <unsigned kPatch>
__device__ void multiply_tile(const float* a, const float* b, float* c) {
  constexpr unsigned kWidth = kSquare * kPatch;
  __shared__ float a_tile[kWidth][kSquare];
  __shared__ float b_tile[kSquare][kWidth];
  const unsigned x = threadIdx.x % kSquare;
  const unsigned y = threadIdx.x / kSquare;
  const unsigned row = blockIdx.x / (kOrder / kWidth) * kWidth + y;
  const unsigned column = blockIdx.x % (kOrder / kWidth) * kWidth + x;
  float sums[kPatch][kPatch] = {};
  for (unsigned first = 0; first < kOrder; first += kSquare) {
    for (unsigned i = 0; i < kWidth; i += kSquare) {
      a_tile[y + i][x] = a[(row + i) * kOrder + first + x];
      b_tile[y][x + i] = b[(first + y) * kOrder + column + i];
    }
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < kSquare; ++k) {
      for (unsigned i = 0; i < kPatch; ++i) {
        for (unsigned j = 0; j < kPatch; ++j) {
          sums[i][j] += a_tile[y + i * kSquare][k] * b_tile[k][x + j * kSquare];
        }
      }
    }
    __syncthreads();
  }
  for (unsigned i = 0; i < kPatch; ++i) {
    for (unsigned j = 0; j < kPatch; ++j) {
      c[(row + i * kSquare) * kOrder + column + j * kSquare] = sums[i][j];
    }
  }
}

}  // namespace zoo
