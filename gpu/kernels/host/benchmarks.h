#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/host/gpu.h"

namespace ridge::kernels {

/// The GPU, or the partition, that the kernels are sized for.
struct Topology {
  uint32_t compute_units = 0;
  uint32_t wave_size = 0;
  /// Of one XCD.
  uint64_t l2_bytes = 0;
  uint32_t xcds = 1;
};

/// Where a kernel's data comes from, which decides how it is launched.
enum class Source { kMemory, kInfinityCache, kSharedL2, kOwnL2, kL1, kComputeUnit };

struct Kernel {
  const char* name;
  /// The ceiling that it measures. Where several kernels share one, the fastest counts.
  std::string_view column;
  /// The metric that counts its work exactly on every chip, if there is one.
  std::string_view metric;
  /// Bytes or operations of one thread in one turn of its loop.
  uint32_t work;
  Source source = Source::kComputeUnit;
};

struct Benchmark {
  const Kernel* kernel = nullptr;
  Launch launch;

  double threads() const;
  /// Bytes or operations of the whole dispatch.
  double work() const { return threads() * launch.trips * kernel->work; }
  /// Those of memory read their buffer once, since a second turn could find it in a cache.
  bool may_repeat() const { return kernel->source != Source::kMemory; }
};

/// Allocates the buffer, and lays out each kernel that this GPU has, with one turn of its loop.
/// `doubts` gets the reason for any that must be left out.
std::vector<Benchmark> prepare_benchmarks(Gpu& gpu, const Topology& topology,
                                          std::vector<std::string>& doubts);

}  // namespace ridge::kernels
