#pragma once

// Pairs that were written after the rules were settled on the others.

#include "trial.h"

namespace zoo {

constexpr unsigned kReadings = 4;
constexpr unsigned kReaders = 1024 * kBlock;

/// Weighted sums of an array that no cache holds, kAtOnce of them for each reading of it.
template <unsigned kAtOnce>
__device__ void weigh_array(const float* in, float* out) {
#pragma unroll 1
  for (unsigned first = 0; first < kReadings; first += kAtOnce) {
    float4 sums[kAtOnce] = {};
#pragma unroll 4
    for (unsigned row = 0; row < kStream / 4 / kReaders; ++row) {
      const float4 x = quads(in)[row * kReaders + global_id()];
      for (unsigned i = 0; i < kAtOnce; ++i) {
        sums[i] = multiply_add(static_cast<float>(first + i + row), x, sums[i]);
      }
    }
    for (unsigned i = 0; i < kAtOnce; ++i) {
      quads(out)[(first + i) * kReaders + global_id()] = sums[i];
    }
  }
}

__global__ void repeated_passes_before(const float* in, float* out) { weigh_array<1>(in, out); }
__global__ void repeated_passes_after(const float* in, float* out) {
  weigh_array<kReadings>(in, out);
}

inline void repeated_passes(const Trial& trial) {
  trial.map(kStream, 4 * kReadings * kReaders, {repeated_passes_before, kReaders / kBlock},
            {repeated_passes_after, kReaders / kBlock});
}

constexpr unsigned kTaps = 29;

__device__ inline float filter(const float* window) {
  float sum = 0;
#pragma unroll
  for (unsigned tap = 0; tap < kTaps; ++tap) sum += static_cast<float>(tap + 1) * window[tap];
  return sum;
}

__global__ void convolution_before(const float* in, float* out) {
  out[global_id()] = filter(in + global_id());
}

__global__ void convolution_after(const float* in, float* out) {
  float window[kTaps + 3];
#pragma unroll
  for (unsigned i = 0; i < kTaps + 3; i += 4) {
    const float4 x = quads(in)[global_id() + i / 4];
    window[i] = x.x;
    window[i + 1] = x.y;
    window[i + 2] = x.z;
    window[i + 3] = x.w;
  }
  quads(out)[global_id()] =
      make_float4(filter(window), filter(window + 1), filter(window + 2), filter(window + 3));
}

inline void convolution(const Trial& trial) {
  trial.map(kStream + kTaps, kStream, {convolution_before, kStream / kBlock},
            {convolution_after, kQuadBlocks});
}

constexpr unsigned kBins = 8;
constexpr unsigned kHistograms = 4096;

/// A workgroup's histogram, with kCopies of each bin for its lanes to share.
template <unsigned kCopies>
__device__ void fill_histogram(const float* in, float* out) {
  __shared__ unsigned bins[kBins * kCopies];
  if (threadIdx.x < kBins * kCopies) bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = global_id(); i < kStream / 2; i += kHistograms * kBlock) {
    const auto value = static_cast<unsigned>(in[i]);
    for (unsigned shift = 0; shift < kBins; ++shift) {
      atomicAdd(&bins[(value + shift) % kBins * kCopies + threadIdx.x % kCopies], value);
    }
  }
  __syncthreads();
  if (threadIdx.x >= kBins) return;
  unsigned total = 0;
  for (unsigned copy = 0; copy < kCopies; ++copy) total += bins[threadIdx.x * kCopies + copy];
  out[blockIdx.x * kBins + threadIdx.x] = static_cast<float>(total);
}

__global__ void hot_bins_before(const float* in, float* out) { fill_histogram<1>(in, out); }
__global__ void hot_bins_after(const float* in, float* out) { fill_histogram<32>(in, out); }

inline void hot_bins(const Trial& trial) {
  trial.map(kStream / 2, kHistograms * kBins, {hot_bins_before, kHistograms},
            {hot_bins_after, kHistograms});
}

constexpr unsigned kOrbits = 8;
/// On NVIDIA, one wave for each SIMD.
constexpr unsigned kSmallBlock = 128;

/// The sum of several long recurrences, of which kAtOnce advance together.
template <unsigned kAtOnce>
__device__ float follow_orbits(float start) {
  float sum = 0;
#pragma unroll 1
  for (unsigned first = 0; first < kOrbits; first += kAtOnce) {
    float x[kAtOnce];
    for (unsigned i = 0; i < kAtOnce; ++i) x[i] = start + static_cast<float>(first + i);
#pragma unroll 32
    for (unsigned step = 0; step < 16384; ++step) {
      for (unsigned i = 0; i < kAtOnce; ++i) x[i] = x[i] * 0.9999F + start;
    }
    for (unsigned i = 0; i < kAtOnce; ++i) sum += x[i];
  }
  return sum;
}

__global__ void dependent_chain_before(const float* in, float* out) {
  out[global_id()] = follow_orbits<1>(in[global_id()]);
}

__global__ void dependent_chain_after(const float* in, float* out) {
  out[global_id()] = follow_orbits<kOrbits>(in[global_id()]);
}

inline void dependent_chain(const Trial& trial) {
  const unsigned blocks = compute_units();
  trial.map(blocks * kSmallBlock, blocks * kSmallBlock,
            {dependent_chain_before, blocks, kSmallBlock},
            {dependent_chain_after, blocks, kSmallBlock});
}

template <unsigned kCapacity>
__device__ void follow_reversed(const float* in, float* out) {
  __shared__ float starts[kCapacity];
  starts[threadIdx.x] = in[global_id()];
  __syncthreads();
  out[global_id()] = follow_orbits<kOrbits>(starts[blockDim.x - 1 - threadIdx.x]);
}

__global__ void enough_waves_before(const float* in, float* out) {
  follow_reversed<12288>(in, out);
}
__global__ void enough_waves_after(const float* in, float* out) {
  follow_reversed<kSmallBlock>(in, out);
}

inline void enough_waves(const Trial& trial) {
  const unsigned blocks = 16 * compute_units();
  trial.map(blocks * kSmallBlock, blocks * kSmallBlock, {enough_waves_before, blocks, kSmallBlock},
            {enough_waves_after, blocks, kSmallBlock});
}

/// Each work-item adds up a column, or its part of one if the grid is wider than the matrix.
__device__ inline void sum_column(const float* in, float* sums) {
  const unsigned rows = kStream / (gridDim.x * kBlock);
  const unsigned column = global_id() % kSide;
  const float* part = in + global_id() / kSide * rows * kSide + column;
  float sum = 0;
#pragma unroll 8
  for (unsigned row = 0; row < rows; ++row) sum += part[row * kSide];
  atomicAdd(sums + column, sum);
}

__global__ void column_sums_before(const float* in, float* sums) { sum_column(in, sums); }
__global__ void column_sums_after(const float* in, float* sums) { sum_column(in, sums); }

inline void column_sums(const Trial& trial) {
  trial.accumulate(kStream, kSide, {column_sums_before, kSide / kBlock},
                   {column_sums_after, 128 * kSide / kBlock});
}

}  // namespace zoo
