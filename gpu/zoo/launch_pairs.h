#pragma once

// Kernels that leave the GPU idle, or end before it is busy.

#include "trial.h"

namespace zoo {

/// One workgroup doubles the quads from `first` up to `end`.
__device__ inline void double_range(const float* in, float* out, unsigned first, unsigned end) {
  for (unsigned i = first + threadIdx.x; i < end; i += blockDim.x) {
    map_quad(in, out, i, [](float x) { return 2 * x; });
  }
}

__device__ inline void double_even_share(const float* in, float* out) {
  const unsigned share = kStream / 4 / gridDim.x;
  double_range(in, out, blockIdx.x * share, (blockIdx.x + 1) * share);
}

__global__ void few_workgroups_before(const float* in, float* out) { double_even_share(in, out); }
__global__ void few_workgroups_after(const float* in, float* out) { double_even_share(in, out); }

inline void few_workgroups(const Trial& trial) {
  trial.map(kStream, kStream, {few_workgroups_before, 16, 1024},
            {few_workgroups_after, kQuadBlocks / 4});
}

constexpr unsigned kRaggedRows = 4096;

/// One workgroup for each row, of which the last is 257 times as long as the others.
__global__ void ragged_rows_before(const float* in, float* out) {
  const unsigned length = kStream / 4 / (kRaggedRows + 256);
  const bool is_last = blockIdx.x == kRaggedRows - 1;
  double_range(in, out, blockIdx.x * length, is_last ? kStream / 4 : (blockIdx.x + 1) * length);
}

__global__ void ragged_rows_after(const float* in, float* out) { double_even_share(in, out); }

inline void ragged_rows(const Trial& trial) {
  trial.map(kStream, kStream, {ragged_rows_before, kRaggedRows}, {ragged_rows_after, kRaggedRows});
}

__global__ void tiny_launch_before(const float* in, float* out) {
  out[global_id()] = 2 * in[global_id()];
}

__global__ void tiny_launch_after(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) { return 2 * x; });
}

inline void tiny_launch(const Trial& trial) {
  constexpr unsigned kItems = 1 << 14;
  trial.map(kItems, kItems, {tiny_launch_before, kItems / kBlock},
            {tiny_launch_after, kItems / 4 / kBlock});
}

}  // namespace zoo
