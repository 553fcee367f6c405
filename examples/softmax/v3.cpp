// As v2.cpp, but the lanes of a wave combine their values by shuffles, which takes one barrier.

#include "program.h"

/// A wave of an Instinct GPU holds two such groups.
constexpr int kLanes = 32;

__device__ float from_lane(float value, int flipped_bits) {
#ifdef __HIP__
  return __shfl_xor(value, flipped_bits);
#else
  return __shfl_xor_sync(~0U, value, flipped_bits);
#endif
}

/// Combines the values of a workgroup, and gives every work-item the result.
/// Each type of `combine` has its own buffer, so two reductions need no barrier between them.
template <class Combine>
__device__ float reduce(float value, Combine combine) {
  __shared__ float parts[kWorkgroupSize / kLanes];
  for (int bit = kLanes / 2; bit > 0; bit /= 2) value = combine(value, from_lane(value, bit));
  if (threadIdx.x % kLanes == 0) parts[threadIdx.x / kLanes] = value;
  __syncthreads();
  value = parts[0];
  for (int i = 1; i < kWorkgroupSize / kLanes; ++i) value = combine(value, parts[i]);
  return value;
}

__global__ void softmax(const Value* scores, Value* weights) {
  const size_t row = blockIdx.x;
  const Value* x = scores + row * kColumns + threadIdx.x;
  Value* y = weights + row * kColumns + threadIdx.x;

  float highest = -INFINITY;
  for (int i = 0; i < kColumns; i += kWorkgroupSize) highest = fmaxf(highest, x[i]);
  highest = reduce(highest, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (int i = 0; i < kColumns; i += kWorkgroupSize) sum += expf(float(x[i]) - highest);
  sum = reduce(sum, [](float a, float b) { return a + b; });
  for (int i = 0; i < kColumns; i += kWorkgroupSize) y[i] = expf(float(x[i]) - highest) / sum;
}

int main() { return run(softmax, kRows); }
