// A workgroup takes a row, so that neighbouring lanes touch neighbouring addresses.

#include "program.h"

/// Combines the values of a workgroup in a tree, and gives every work-item the result.
/// Each type of `combine` has its own buffer, so two reductions need no barrier between them.
template <class Combine>
__device__ float reduce(float value, Combine combine) {
  __shared__ float parts[kWorkgroupSize];
  parts[threadIdx.x] = value;
  __syncthreads();
  for (unsigned half = kWorkgroupSize / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      parts[threadIdx.x] = combine(parts[threadIdx.x], parts[threadIdx.x + half]);
    }
    __syncthreads();
  }
  return parts[0];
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
