#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "query/query.h"

namespace ridge::analysis {

/// KernelNames holds a workload's kernels in the order of their time, and which of them -k selects.
class KernelNames {
 public:
  /// Throws a UsageError for a selector that selects nothing.
  KernelNames(const std::vector<std::string_view>& by_time, const Selection& selection,
              const Overrides& overrides);

  /// Gives nothing for a kernel that has no dispatch.
  std::optional<size_t> place_of(std::string_view name) const;
  std::string short_name(std::string_view name) const;
  const std::string& short_name(size_t place) const { return short_names_[place]; }
  bool is_selected(size_t place) const { return selected_[place]; }

 private:
  std::vector<std::string> short_names_;
  std::vector<bool> selected_;
  StringMap<size_t> places_;
};

}  // namespace ridge::analysis
