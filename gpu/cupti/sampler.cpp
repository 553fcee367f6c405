#include "cupti/sampler.h"

#include <algorithm>

namespace ridge::nvidia {
namespace {

/// The first launch of a shape may be its only one. A later one sees the program past its set-up,
/// and is late enough that most launches of a loop have run undisturbed.
constexpr auto kTurns = std::to_array<uint64_t>({1, 8});

/// Bounds the cost of a kernel whose shape changes with every launch.
constexpr int kMostPerKernel = 24;

/// A collective waits for its peers, which are not replayed with it.
bool is_collective(std::string_view kernel) {
  return kernel.find("nccl") != std::string_view::npos ||
         kernel.find("nvshmem") != std::string_view::npos;
}

}  // namespace

bool Sampler::choose(std::string_view kernel, const LaunchShape& shape) {
  const std::scoped_lock lock(mutex_);
  auto found = kernels_.find(kernel);
  if (found == kernels_.end()) found = kernels_.emplace(kernel, History{}).first;
  History& history = found->second;
  if (history.chosen == kMostPerKernel) return false;
  const uint64_t turn = ++history.launches[shape];
  if (!std::ranges::binary_search(kTurns, turn) || is_collective(kernel)) return false;
  ++history.chosen;
  return true;
}

}  // namespace ridge::nvidia
