#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridge {

/// Which kernels -k selects. `names` and `short_names` are ordered by time. A selector is a place
/// in that order, a whole name, or else a part of a name or a glob. Throws a UsageError for one
/// that selects nothing.
std::vector<bool> select_kernels(const std::vector<std::string>& selectors,
                                 const std::vector<std::string_view>& names,
                                 const std::vector<std::string>& short_names);

}  // namespace ridge
