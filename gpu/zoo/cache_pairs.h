#pragma once

// Kernels that the L1 or the L2 limits.

#include "tiles.h"

namespace zoo {

__global__ void scattered_stores_before(const float* in, float* out) {
  const unsigned i = global_id();
  out[i % kSide * kSide + i / kSide] = in[i];
}

__global__ void scattered_stores_after(const float* in, float* out) { transpose_tile<1>(in, out); }

inline void scattered_stores(const Trial& trial) {
  trial.map(kStream, kStream, {scattered_stores_before, kStream / kBlock},
            {scattered_stores_after, kTransposeBlocks});
}

__global__ void untiled_product_before(const float* in, float* out) {
  const float* row = in + global_id() / kOrder * kOrder;
  const float* column = in + kMatrix + global_id() % kOrder;
  float sum = 0;
  for (unsigned k = 0; k < kOrder; ++k) sum += row[k] * column[k * kOrder];
  out[global_id()] = sum;
}

__global__ void untiled_product_after(const float* in, float* out) {
  multiply_tile<8>(in, in + kMatrix, out);
}

inline void untiled_product(const Trial& trial) {
  trial.map(2 * kMatrix, kMatrix, {untiled_product_before, product_blocks(1)},
            {untiled_product_after, product_blocks(8)});
}

// A table of 8 MiB, which fits the L2 but no L1.
constexpr unsigned kTableRows = 32;
constexpr unsigned kTableQuads = 16384;
constexpr unsigned kBlends = 256;

/// Weighted sums of the table's rows, kAtOnce of them for each reading of the table.
template <unsigned kAtOnce>
__device__ void blend_rows(const float* table, float* out) {
  const unsigned column = global_id() % kTableQuads;
  const unsigned first = global_id() / kTableQuads * kAtOnce;
  float4 sums[kAtOnce] = {};
#pragma unroll 8
  for (unsigned row = 0; row < kTableRows; ++row) {
    const float4 x = quads(table)[row * kTableQuads + column];
    for (unsigned i = 0; i < kAtOnce; ++i) {
      sums[i] = multiply_add(static_cast<float>(first + i) + static_cast<float>(row), x, sums[i]);
    }
  }
  for (unsigned i = 0; i < kAtOnce; ++i) quads(out)[(first + i) * kTableQuads + column] = sums[i];
}

__global__ void reread_table_before(const float* in, float* out) { blend_rows<1>(in, out); }
__global__ void reread_table_after(const float* in, float* out) { blend_rows<8>(in, out); }

inline void reread_table(const Trial& trial) {
  constexpr unsigned kBlocks = kBlends * kTableQuads / kBlock;
  trial.map(4 * kTableRows * kTableQuads, 4 * kBlends * kTableQuads, {reread_table_before, kBlocks},
            {reread_table_after, kBlocks / 8});
}

constexpr unsigned kRings = 1 << 20;
constexpr unsigned kRingSize = 8;

/// A lagged recurrence. Its ring can live in registers only if the loop is unrolled by its size.
template <unsigned kUnroll>
__device__ void turn_ring(const float* in, float* out) {
  float4 ring[kRingSize];
  const float4 seed = quads(in)[global_id()];
  for (unsigned i = 0; i < kRingSize; ++i) {
    ring[i] = multiply_add(static_cast<float>(i), seed, seed);
  }
#pragma unroll kUnroll
  for (unsigned step = 0; step < 256; ++step) {
    ring[step % kRingSize] =
        multiply_add(0.1F, ring[(step + 3) % kRingSize], ring[step % kRingSize]);
  }
  quads(out)[global_id()] = ring[0];
}

__global__ void private_array_before(const float* in, float* out) { turn_ring<1>(in, out); }
__global__ void private_array_after(const float* in, float* out) { turn_ring<kRingSize>(in, out); }

inline void private_array(const Trial& trial) {
  trial.map(4 * kRings, 4 * kRings, {private_array_before, kRings / kBlock},
            {private_array_after, kRings / kBlock});
}

}  // namespace zoo
