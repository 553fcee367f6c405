#include "model/launch.h"

namespace ridge {

uint32_t Shapes::intern(std::string_view kernel, int64_t gpu, const Launch& launch) {
  auto name = kernel_index_.find(kernel);
  if (name == kernel_index_.end()) {
    name = kernel_index_.emplace(kernel, static_cast<uint32_t>(kernels_.size())).first;
    kernels_.emplace_back(kernel);
  }
  const Shape shape{name->second, gpu, launch};
  const auto [entry, added] =
      shape_index_.try_emplace(shape, static_cast<uint32_t>(shapes_.size()));
  if (added) shapes_.push_back(shape);
  return entry->second;
}

}  // namespace ridge
