#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ridge::collect::amd {

/// Environment variables choose the GPUs that a program sees. This says what one of them does.
struct VisibilitySetting {
  std::string variable;
  std::string value;
  /// This is false if a HIP program never reads it.
  bool applies = true;
  /// It chooses from so many GPUs, and leaves so many.
  size_t offered = 0;
  size_t left = 0;
  /// This is the end of the list, from the first entry that the runtime does not accept.
  std::string dropped;
};

struct Visibility {
  /// For each device number of a HIP program, this has an index into the GPUs given.
  std::vector<size_t> order;
  /// These are the variables that are set.
  std::vector<VisibilitySetting> settings;
};

/// Applies the variables to GPUs with these UUIDs as the runtimes do. ROCR_VISIBLE_DEVICES chooses
/// first. HIP_VISIBLE_DEVICES, or without it CUDA_VISIBLE_DEVICES, chooses among what is left.
/// GPU_DEVICE_ORDINAL takes their place for OpenCL only, whatever ROCm's manual says.
Visibility apply_visibility(const std::vector<std::string>& uuids);

}  // namespace ridge::collect::amd
