// Copies a vector of doubles on the GPU. Each launch reads and writes 8 bytes per element, which
// makes it a known answer for a profiler.
//
//   hipcc -O2 vcopy.cpp -o vcopy
//   nvcc -O2 -arch=native -x cu vcopy.cpp -o vcopy

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <vector>

__global__ void vcopy(const double* source, double* target, size_t count) {
  const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) target[i] = source[i];
}

namespace {

struct Options {
  size_t elements = 1 << 20;
  size_t block_size = 256;
  size_t iterations = 1;
};

[[noreturn]] void exit_with_usage() {
  std::fputs("usage: vcopy [-n ELEMENTS] [-b BLOCK_SIZE] [-i ITERATIONS]\n", stderr);
  std::exit(2);
}

size_t parse_count(const char* text) {
  char* end = nullptr;
  const long long value = std::strtoll(text, &end, 10);
  if (*end != '\0' || value < 1 || value > std::numeric_limits<int>::max()) exit_with_usage();
  return static_cast<size_t>(value);
}

Options parse_options(int argc, char** argv) {
  Options options;
  for (int flag = 0; (flag = getopt(argc, argv, "n:b:i:")) != -1;) {
    switch (flag) {
      case 'n':
        options.elements = parse_count(optarg);
        break;
      case 'b':
        options.block_size = parse_count(optarg);
        break;
      case 'i':
        options.iterations = parse_count(optarg);
        break;
      default:
        exit_with_usage();
    }
  }
  if (optind != argc) exit_with_usage();
  return options;
}

void check(GPU(Error_t) status) {
  if (status == GPU(Success)) return;
  std::fprintf(stderr, "vcopy: %s\n", GPU(GetErrorString)(status));
  std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
  const Options options = parse_options(argc, argv);
  const size_t bytes = options.elements * sizeof(double);
  std::vector<double> input(options.elements);
  std::iota(input.begin(), input.end(), 1.0);

  double* source = nullptr;
  double* target = nullptr;
  check(GPU(Malloc)(&source, bytes));
  check(GPU(Malloc)(&target, bytes));
  check(GPU(Memcpy)(source, input.data(), bytes, GPU(MemcpyHostToDevice)));
  check(GPU(Memset)(target, 0, bytes));

  const auto threads = static_cast<unsigned>(options.block_size);
  const auto blocks = static_cast<unsigned>((options.elements + threads - 1) / threads);
  for (size_t i = 0; i < options.iterations; ++i) {
    vcopy<<<blocks, threads>>>(source, target, options.elements);
    check(GPU(GetLastError)());
  }

  std::vector<double> output(options.elements);
  check(GPU(Memcpy)(output.data(), target, bytes, GPU(MemcpyDeviceToHost)));
  check(GPU(Free)(source));
  check(GPU(Free)(target));
  if (output != input) {
    std::fputs("vcopy: the copy differs from its source\n", stderr);
    return 1;
  }
  std::printf("vcopy: copied %zu bytes correctly\n", bytes);
  return 0;
}
