#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ridge::collect::amd {

/// One of the environment variables that choose GPUs, and what the runtime makes of it.
struct VisibilitySetting {
  std::string variable;
  std::string value;
  /// False if a HIP program never reads it.
  bool applies = true;
  /// How many GPUs it chooses from, and how many it leaves.
  size_t offered = 0;
  size_t left = 0;
  /// The end of the list, from the first entry that the runtime does not accept.
  std::string dropped;
};

struct Visibility {
  /// For each device number of a HIP program, an index into the GPUs given.
  std::vector<size_t> order;
  /// Those that are set.
  std::vector<VisibilitySetting> settings;
};

/// Applies the variables to GPUs with these UUIDs as the runtimes do. ROCR_VISIBLE_DEVICES chooses
/// first. HIP_VISIBLE_DEVICES, or without it CUDA_VISIBLE_DEVICES, chooses among what is left.
/// GPU_DEVICE_ORDINAL takes their place for OpenCL only, whatever ROCm's manual says.
Visibility apply_visibility(const std::vector<std::string>& uuids);

}  // namespace ridge::collect::amd
