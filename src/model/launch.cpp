#include "model/launch.h"

#include <algorithm>

namespace ridge::inline model {

const LaunchProperty* find_launch_property(std::string_view name) {
  static constexpr LaunchProperty kRegisters{"registers", "", &Launch::registers};
  if (name == kRegisters.name) return &kRegisters;
  const auto* found = std::ranges::find(kLaunchProperties, name, &LaunchProperty::name);
  return found == kLaunchProperties.end() ? nullptr : found;
}

uint32_t Shapes::intern(std::string_view kernel, int64_t gpu, const Launch& launch) {
  const Shape shape{kernels_.intern(kernel), gpu, launch};
  const auto [entry, added] =
      shape_index_.try_emplace(shape, static_cast<uint32_t>(shapes_.size()));
  if (added) shapes_.push_back(shape);
  return entry->second;
}

}  // namespace ridge::inline model
