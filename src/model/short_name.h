#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline model {

/// A name that fits a table: "void at::native::fill<float, 4>(float*, int)" gives "fill<float,4>".
std::string short_kernel_name(std::string_view name);

/// Short names for all, with "~2", "~3" added to those that would repeat.
std::vector<std::string> distinct_short_names(const std::vector<std::string_view>& names);

}  // namespace ridge::inline model
