// What every version of the softmax shares: the sizes, the input and the check of the result.

#pragma once

#ifdef __HIP__
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

// How scores and weights are stored. The arithmetic is always FP32.
#ifdef FP16
using Value = __half;
constexpr double kRelativeError = 1e-3;
constexpr double kAbsoluteError = 6e-8;  // The step of its subnormals
#else
using Value = float;
constexpr double kRelativeError = 1e-5;
constexpr double kAbsoluteError = 0;
#endif

constexpr int kRows = 65536;
constexpr int kColumns = 1024;
constexpr int kWorkgroupSize = 256;

inline void check(GPU(Error_t) status) {
  if (status == GPU(Success)) return;
  std::fprintf(stderr, "softmax: %s\n", GPU(GetErrorString)(status));
  std::exit(1);
}

/// Large enough to overflow an FP32 softmax that does not subtract each row's maximum.
inline std::vector<Value> make_scores() {
  std::minstd_rand generator;
  std::uniform_real_distribution<float> score(90, 110);
  std::vector<Value> scores(size_t{kRows} * kColumns);
  for (Value& value : scores) value = score(generator);
  return scores;
}

/// Holds one row against its softmax in FP64.
inline bool is_right(const Value* scores, const Value* weights) {
  double exact[kColumns];
  double sum = 0;
  for (int i = 0; i < kColumns; ++i) sum += exact[i] = std::exp(double{float(scores[i])});
  return std::equal(exact, exact + kColumns, weights, [&](double term, float weight) {
    return std::abs(weight - term / sum) <= kRelativeError * term / sum + kAbsoluteError;
  });
}

/// Launches the kernel often enough to time it, and returns the program's exit status.
inline int run(void (*kernel)(const Value*, Value*), int workgroups) {
  constexpr int kLaunches = 30;
  const std::vector<Value> scores = make_scores();
  const size_t bytes = scores.size() * sizeof(Value);
  Value* input = nullptr;
  Value* output = nullptr;
  check(GPU(Malloc)(&input, bytes));
  check(GPU(Malloc)(&output, bytes));
  check(GPU(Memcpy)(input, scores.data(), bytes, GPU(MemcpyHostToDevice)));
  check(GPU(Memset)(output, 0, bytes));

  for (int i = 0; i < kLaunches; ++i) {
    kernel<<<workgroups, kWorkgroupSize>>>(input, output);
    check(GPU(GetLastError)());
  }

  std::vector<Value> weights(scores.size());
  check(GPU(Memcpy)(weights.data(), output, bytes, GPU(MemcpyDeviceToHost)));
  check(GPU(Free)(input));
  check(GPU(Free)(output));
  for (size_t start = 0; start < scores.size(); start += kColumns) {
    if (is_right(&scores[start], &weights[start])) continue;
    std::fprintf(stderr, "softmax: row %zu is wrong\n", start / kColumns);
    return 1;
  }
  std::printf("softmax: all %d rows are right\n", kRows);
  return 0;
}
