#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridge::cli {

/// The command lines that end the help of a command, or of "ridge" itself.
std::vector<std::string> examples_of(std::string_view command);

}  // namespace ridge::cli
