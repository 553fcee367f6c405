#pragma once

// Kernels that the vector ALUs limit.

#include "trial.h"

namespace zoo {

template <class Real>
__device__ float polynomial(float value) {
  const Real x = value / 8;
  Real sum = 1;
#pragma unroll
  for (int term = 0; term < 96; ++term) sum = sum * x + 1;
  return static_cast<float>(sum);
}

__global__ void needless_fp64_before(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) { return polynomial<double>(x); });
}

__global__ void needless_fp64_after(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) { return polynomial<float>(x); });
}

inline void needless_fp64(const Trial& trial) {
  trial.map(kStream, kStream, {needless_fp64_before, kQuadBlocks},
            {needless_fp64_after, kQuadBlocks});
}

constexpr int kDecays = 32;

__global__ void exponentials_before(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) {
    float sum = 0;
#pragma unroll
    for (int k = 1; k <= kDecays; ++k) sum += __expf(static_cast<float>(k) / -16 * x);
    return sum;
  });
}

__global__ void exponentials_after(const float* in, float* out) {
  map_quad(in, out, global_id(), [](float x) {
    const float ratio = __expf(x / -16);
    float sum = 0;
#pragma unroll
    for (int k = 1; k <= kDecays; ++k) sum = sum * ratio + ratio;
    return sum;
  });
}

inline void exponentials(const Trial& trial) {
  trial.map(kStream, kStream, {exponentials_before, kQuadBlocks},
            {exponentials_after, kQuadBlocks});
}

/// Rounds of a hash, each brought into range by `reduce`.
template <class Reduce>
__device__ void hash_quad(const float* in, float* out, Reduce reduce) {
  map_quad(in, out, global_id(), [&](float x) {
    auto key = static_cast<unsigned>(x);
#pragma unroll
    for (unsigned round = 0; round < 16; ++round) key = reduce(key * 2654435761U + round);
    return static_cast<float>(key + 1);
  });
}

__global__ void modulo_before(const float* in, float* out, unsigned slots) {
  hash_quad(in, out, [&](unsigned key) { return key % slots; });
}

__global__ void modulo_after(const float* in, float* out, unsigned slots) {
  hash_quad(in, out, [&](unsigned key) { return key & (slots - 1); });
}

inline void modulo(const Trial& trial) {
  constexpr unsigned kSlots = 4096;
  const Array<float> in(kStream, digits());
  trial.run(
      kStream, [&](float* out) { modulo_before<<<kQuadBlocks, kBlock>>>(in.data(), out, kSlots); },
      [&](float* out) { modulo_after<<<kQuadBlocks, kBlock>>>(in.data(), out, kSlots); });
}

constexpr unsigned kKinds = 4;

template <unsigned kKind>
__device__ float iterate(float x, int steps) {
#pragma unroll 20
  for (int step = 0; step < steps; ++step) x = x * (1 - 0.001F * (kKind + 1)) + (kKind + 1);
  return x;
}

/// Items take one of four paths of equal length.
__device__ inline void follow_path(const float* in, float* out, unsigned item, int steps) {
  const float x = in[item];
  const unsigned kind = item % kKinds;
  out[item] = kind == 0   ? iterate<0>(x, steps)
              : kind == 1 ? iterate<1>(x, steps)
              : kind == 2 ? iterate<2>(x, steps)
                          : iterate<3>(x, steps);
}

__global__ void divergence_before(const float* in, float* out, int steps) {
  follow_path(in, out, global_id(), steps);
}

__global__ void divergence_after(const float* in, float* out, int steps) {
  constexpr unsigned kAlike = kBlock / kKinds;
  const unsigned item = threadIdx.x % kAlike * kKinds + threadIdx.x / kAlike;
  follow_path(in, out, blockIdx.x * kBlock + item, steps);
}

inline void divergence(const Trial& trial) {
  constexpr unsigned kItems = 1 << 21;
  const int steps = trial.steps(2000);
  const Array<float> in(kItems, digits());
  trial.run(
      kItems,
      [&](float* out) { divergence_before<<<kItems / kBlock, kBlock>>>(in.data(), out, steps); },
      [&](float* out) { divergence_after<<<kItems / kBlock, kBlock>>>(in.data(), out, steps); });
}

}  // namespace zoo
