#include "model/names.h"

namespace ridge {

uint32_t Names::intern(std::string_view name) {
  if (const auto known = index_.find(name); known != index_.end()) return known->second;
  names_.emplace_back(name);
  return index_[names_.back()] = static_cast<uint32_t>(names_.size() - 1);
}

}  // namespace ridge
