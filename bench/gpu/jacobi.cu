// Relaxes a heated plate, with two dispatches in each of the given number of iterations.

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

constexpr int kSide = 4096;
constexpr int kBlockSize = 256;

__global__ void heat_edge(float* plate) { plate[blockIdx.x * blockDim.x + threadIdx.x] = 100; }

__global__ void relax(const float* from, float* to) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y;
  if (row == 0 || row == kSide - 1 || column == 0 || column == kSide - 1) return;
  const int at = row * kSide + column;
  to[at] = (from[at - 1] + from[at + 1] + from[at - kSide] + from[at + kSide]) / 4;
}

int main(int argc, char** argv) {
  const int iterations = argc == 2 ? std::atoi(argv[1]) : 0;
  if (iterations < 1) {
    std::fputs("usage: jacobi ITERATIONS\n", stderr);
    return 2;
  }
  float* from = nullptr;
  float* to = nullptr;
  for (float** plate : {&from, &to}) {
    cudaMalloc(plate, sizeof(float) * kSide * kSide);
    cudaMemset(*plate, 0, sizeof(float) * kSide * kSide);
  }
  for (int iteration = 0; iteration < iterations; ++iteration) {
    heat_edge<<<kSide / kBlockSize, kBlockSize>>>(from);
    relax<<<dim3(kSide / kBlockSize, kSide), kBlockSize>>>(from, to);
    std::swap(from, to);
  }
  float temperature = 0;
  cudaMemcpy(&temperature, from + kSide + kSide / 2, sizeof(float), cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    std::fprintf(stderr, "jacobi: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("temperature %.4f\n", temperature);
  return 0;
}
