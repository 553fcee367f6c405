#include "analysis/kernel_names.h"

#include "analysis/kernel_filter.h"
#include "analysis/short_name.h"

namespace ridge {

KernelNames::KernelNames(const std::vector<std::string_view>& by_time,
                         const std::vector<std::string>& selectors)
    : short_names_(distinct_short_names(by_time)),
      selected_(select_kernels(selectors, by_time, short_names_)) {
  for (const std::string_view name : by_time) places_.emplace(name, places_.size());
}

std::optional<size_t> KernelNames::place_of(std::string_view name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

std::string KernelNames::short_name(std::string_view name) const {
  const std::optional<size_t> place = place_of(name);
  return place ? short_names_[*place] : short_kernel_name(name);
}

}  // namespace ridge
