#include "model/names.h"

#include "base/error.h"

namespace ridge::inline model {

uint32_t Names::intern(std::string_view name) {
  if (const auto known = index_.find(name); known != index_.end()) return known->second;
  // A trace names it by a short id, and each use costs time in proportion to its length.
  constexpr size_t kLongestName = size_t{1} << 20;
  if (name.size() > kLongestName) {
    constexpr size_t kShown = 40;
    throw InputError("the name '{}…' is longer than {} MiB", name.substr(0, kShown),
                     kLongestName >> 20);
  }
  names_.emplace_back(name);
  return index_[names_.back()] = static_cast<uint32_t>(names_.size() - 1);
}

}  // namespace ridge::inline model
