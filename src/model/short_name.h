#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridge::inline model {

/// This shortens a kernel's name to fit a table: "void at::fill<float, 4>(int)" to "fill<float,4>".
std::string short_kernel_name(std::string_view name);

/// Shortens all the names, with "~2", "~3" added to those that would repeat.
std::vector<std::string> distinct_short_names(const std::vector<std::string_view>& names);

}  // namespace ridge::inline model
