#pragma once

#include <cuda.h>

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace ridge::nvidia {

struct LaunchShape {
  /// Tells apart the variants that a just-in-time compiler builds under one name.
  CUfunction function = nullptr;
  /// Blocks and threads in three dimensions each, then dynamic shared memory.
  std::array<uint32_t, 7> sizes{};

  auto operator<=>(const LaunchShape&) const = default;
};

/// Chooses the few launches that are worth the cost of a replay. Safe to use from any thread.
class Sampler {
 public:
  /// Notes one launch, and says whether to count it.
  bool choose(std::string_view kernel, const LaunchShape& shape);

 private:
  struct History {
    std::map<LaunchShape, uint64_t> launches;
    int chosen = 0;
  };

  std::mutex mutex_;
  std::map<std::string, History, std::less<>> kernels_;
};

}  // namespace ridge::nvidia
