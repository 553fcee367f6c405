// Does the same work on many small vectors in one of two ways. `launches each` launches a kernel
// for each vector and waits for it, so the GPU is mostly idle. `launches batched` launches one
// kernel for all of them.
//
//   nvcc -O2 -arch=native launches.cu -o launches

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

constexpr int kVectors = 128;
constexpr int kLength = 131072;
constexpr int kSteps = 40;
constexpr int kBlockSize = 256;

__global__ void increment(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

namespace {

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "launches: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

void step_each(float* values) {
  for (int vector = 0; vector < kVectors; ++vector) {
    increment<<<kLength / kBlockSize, kBlockSize>>>(values + vector * kLength);
    check(cudaDeviceSynchronize());
  }
}

void step_batched(float* values) {
  increment<<<kVectors * kLength / kBlockSize, kBlockSize>>>(values);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view way = argc == 2 ? argv[1] : "";
  if (way != "each" && way != "batched") {
    std::fputs("usage: launches each|batched\n", stderr);
    return 2;
  }
  std::vector<float> results(kVectors * kLength);
  const size_t bytes = results.size() * sizeof(float);
  float* values = nullptr;
  check(cudaMalloc(&values, bytes));
  check(cudaMemset(values, 0, bytes));

  for (int step = 0; step < kSteps; ++step) {
    nvtxRangePushA("step");
    way == "each" ? step_each(values) : step_batched(values);
    nvtxRangePop();
  }

  check(cudaGetLastError());
  check(cudaMemcpy(results.data(), values, bytes, cudaMemcpyDeviceToHost));
  const bool right =
      std::all_of(results.begin(), results.end(), [](float x) { return x == kSteps; });
  std::puts(right ? "correct" : "wrong");
  return right ? 0 : 1;
}
