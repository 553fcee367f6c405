#pragma once

// Kernels whose waves wait while no unit is busy.

#include "trial.h"

namespace zoo {

/// Each work-item walks through the array with kInFlight loads under way.
template <unsigned kInFlight>
__device__ void walk(const float* in, float* out) {
  const unsigned stride = gridDim.x * kBlock;
#pragma unroll 1
  for (unsigned first = global_id(); first < kStream; first += kInFlight * stride) {
    float values[kInFlight];
    for (unsigned i = 0; i < kInFlight; ++i) values[i] = in[min(first + i * stride, kStream - 1)];
    for (unsigned i = 0; i < kInFlight; ++i) {
      if (first + i * stride < kStream) out[first + i * stride] = 2 * values[i];
    }
  }
}

__global__ void serial_loads_before(const float* in, float* out) { walk<1>(in, out); }
__global__ void serial_loads_after(const float* in, float* out) { walk<16>(in, out); }

inline void serial_loads(const Trial& trial) {
  const unsigned blocks = 2 * compute_units();
  trial.map(kStream, kStream, {serial_loads_before, blocks}, {serial_loads_after, blocks});
}

constexpr unsigned kRow = 64;

/// Reverses a row of quads in a buffer that has room for kCapacity.
template <unsigned kCapacity>
__device__ void reverse_row(const float* in, float* out) {
  __shared__ float4 row[kCapacity];
  row[threadIdx.x] = quads(in)[global_id()];
  __syncthreads();
  quads(out)[global_id()] = row[blockDim.x - 1 - threadIdx.x];
}

__global__ void oversized_lds_before(const float* in, float* out) { reverse_row<3072>(in, out); }
__global__ void oversized_lds_after(const float* in, float* out) { reverse_row<kRow>(in, out); }

inline void oversized_lds(const Trial& trial) {
  constexpr unsigned kRows = kStream / 4 / kRow;
  trial.map(kStream, kStream, {oversized_lds_before, kRows, kRow},
            {oversized_lds_after, kRows, kRow});
}

__global__ void one_counter_before(const float* in, float* total) {
  atomicAdd(total, in[global_id()]);
}

__global__ void one_counter_after(const float* in, float* total) {
  __shared__ float sums[kBlock];
  sums[threadIdx.x] = in[global_id()];
  for (unsigned half = kBlock / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

inline void one_counter(const Trial& trial) {
  constexpr unsigned kItems = 1 << 21;
  trial.accumulate(kItems, 1, {one_counter_before, kItems / kBlock},
                   {one_counter_after, kItems / kBlock});
}

}  // namespace zoo
