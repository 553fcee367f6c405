#include "analysis/kernel_names.h"

#include "analysis/kernel_filter.h"
#include "model/short_name.h"

namespace ridge::analysis {
namespace {

/// A kernel takes the first nickname that fits it. One that fits none may be for another workload.
std::vector<std::string> names_to_show(const std::vector<std::string_view>& by_time,
                                       const Overrides& overrides) {
  std::vector<std::string> short_names = distinct_short_names(by_time);
  if (overrides.nicknames.empty()) return short_names;
  std::vector<const std::string*> nicknames(by_time.size());
  for (const auto& [selector, nickname] : overrides.nicknames) {
    std::vector<bool> fits(by_time.size());
    select_by_name(selector, by_time, short_names, fits);
    for (size_t i = 0; i < fits.size(); ++i) {
      if (fits[i] && nicknames[i] == nullptr) nicknames[i] = &nickname;
    }
  }
  StringMap<size_t> uses;
  std::vector<std::string> names;
  for (size_t i = 0; i < by_time.size(); ++i) {
    std::string name = nicknames[i] != nullptr ? *nicknames[i] : short_kernel_name(by_time[i]);
    if (const size_t use = ++uses[name]; use > 1) name += '~' + std::to_string(use);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

KernelNames::KernelNames(const std::vector<std::string_view>& by_time, const Selection& selection,
                         const Overrides& overrides)
    : short_names_(names_to_show(by_time, overrides)),
      selected_(select_kernels(selection.kernels, by_time, short_names_)) {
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

}  // namespace ridge::analysis
