#pragma once

#include <cmath>
#include <random>
#include <string>

#include "runtime.h"

namespace zoo {

constexpr unsigned kBlock = 256;
/// The elements of an array that no cache holds, and the side of the square that they make.
constexpr unsigned kSide = 8192;
constexpr unsigned kStream = kSide * kSide;
/// The workgroups that cover it with four elements for each work-item.
constexpr unsigned kQuadBlocks = kStream / 4 / kBlock;

/// Whole numbers from 1 to 7, whose sums are exact in any order. Their count is prime, so that a
/// kernel which reads the wrong place of a repeated pattern gets a wrong answer.
template <class T = float>
std::vector<T> digits(unsigned seed = 1) {
  std::minstd_rand random(seed);
  std::vector<T> values(65521);
  for (T& value : values) value = static_cast<T>(1 + random() % 7);
  return values;
}

/// A kernel that reads one array and writes another, with the size of its launch.
struct Mapping {
  void (*kernel)(const float* in, float* out);
  unsigned blocks;
  unsigned block_size = kBlock;
};

/// Runs the two kernels of a pair.
struct Trial {
  int launches = 40;
  /// Plants a slowdown in the pairs that loop for `steps`.
  int extra_percent = 0;

  int steps(int usual) const { return usual * (100 + extra_percent) / 100; }

  /// `before` and `after` each launch one kernel on the output that they are given. Throws unless
  /// both give the same answer.
  template <class Before, class After>
  void run(size_t outputs, Before before, After after) const {
    const Array<float> expected(outputs);
    const Array<float> found(outputs);
    for (int i = 0; i < launches; ++i) before(expected.data());
    for (int i = 0; i < launches; ++i) after(found.data());
    check(GPU(GetLastError)());
    require_equal(expected, found);
  }

  void map(size_t inputs, size_t outputs, Mapping before, Mapping after) const {
    run_mappings(inputs, outputs, 0, before, after);
  }

  /// For kernels that add to their output.
  void accumulate(size_t inputs, size_t outputs, Mapping before, Mapping after) const {
    run_mappings(inputs, outputs, outputs, before, after);
  }

 private:
  void run_mappings(size_t inputs, size_t outputs, size_t cleared, Mapping before,
                    Mapping after) const {
    const Array<float> in(inputs, digits());
    const auto launch = [&](Mapping mapping) {
      return [&, mapping](float* out) {
        if (cleared > 0) check(GPU(Memset)(out, 0, cleared * sizeof(float)));
        mapping.kernel<<<mapping.blocks, mapping.block_size>>>(in.data(), out);
      };
    };
    run(outputs, launch(before), launch(after));
  }

  /// Every right answer in the zoo is positive, so an output that was never written fails too.
  static void require_equal(const Array<float>& before, const Array<float>& after) {
    constexpr size_t kPart = 1 << 20;
    constexpr float kTolerance = 1e-4F;
    std::vector<float> a;
    std::vector<float> b;
    for (size_t first = 0; first < before.size(); first += kPart) {
      before.read(first, kPart, a);
      after.read(first, kPart, b);
      for (size_t i = 0; i < a.size(); ++i) {
        if (std::fabs(a[i] - b[i]) < kTolerance * a[i]) continue;
        throw std::runtime_error("output " + std::to_string(first + i) + " is " +
                                 std::to_string(a[i]) + " before and " + std::to_string(b[i]) +
                                 " after");
      }
    }
  }
};

}  // namespace zoo
