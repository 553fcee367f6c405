#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridge::analysis {

/// This marks the kernels that have this whole name, or else those that it matches as a part or a
/// glob. It returns false if there are none.
bool select_by_name(const std::string& selector, const std::vector<std::string_view>& names,
                    const std::vector<std::string>& short_names, std::vector<bool>& selected);

/// Says which kernels -k selects. `names` and `short_names` are ordered by time. A selector is a
/// place in that order, or a name as above. Throws a UsageError for one that selects nothing.
std::vector<bool> select_kernels(const std::vector<std::string>& selectors,
                                 const std::vector<std::string_view>& names,
                                 const std::vector<std::string>& short_names);

}  // namespace ridge::analysis
