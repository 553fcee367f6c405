#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ridge::cli {

/// A nickname is the user's own short name for a kernel. This reads those `given` as NAME=KERNEL,
/// and then the lines of the file that RIDGE_NICKNAMES names, for Overrides::nicknames.
std::vector<std::pair<std::string, std::string>> read_nicknames(
    const std::vector<std::string>& given);

/// Gives the values of a -k, with each nickname of that file replaced by what it stands for.
std::vector<std::string> without_nicknames(const std::vector<std::string>& selectors);

}  // namespace ridge::cli
