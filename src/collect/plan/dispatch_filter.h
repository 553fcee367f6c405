#pragma once

#include <algorithm>
#include <boost/describe/class.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/id_range.h"

namespace ridge::collect {

/// A DispatchFilter says which dispatches may be counted. It has no source file, since the injected
/// collector uses it too.
struct DispatchFilter {
  /// These are parts of demangled names. With none, every kernel is selected.
  std::vector<std::string> kernels;
  /// Kernels with these in their names are only timed: collectives, unless the user asks for them.
  std::vector<std::string> excluded;
  /// Each kernel's dispatches are numbered from 1 in each process. With no range, all are selected.
  std::vector<IdRange> dispatches;

  bool takes_kernel(std::string_view name) const {
    const auto is_part = [&](const std::string& part) { return name.find(part) != name.npos; };
    return (kernels.empty() || std::ranges::any_of(kernels, is_part)) &&
           std::ranges::none_of(excluded, is_part);
  }

  /// Answers for each of these names, so that a loop over dispatches need search none.
  std::vector<bool> takes_kernels(const std::vector<std::string>& names) const {
    std::vector<bool> taken(names.size());
    for (size_t i = 0; i < names.size(); ++i) taken[i] = takes_kernel(names[i]);
    return taken;
  }

  bool takes_dispatch(int64_t number) const {
    return dispatches.empty() ||
           std::ranges::any_of(dispatches, [&](const IdRange& r) { return r.contains(number); });
  }
};
BOOST_DESCRIBE_STRUCT(DispatchFilter, (), (kernels, excluded, dispatches))

}  // namespace ridge::collect
