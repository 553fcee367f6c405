#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ridge::cli {

/// As Overrides::nicknames has them: those `given` as NAME=KERNEL, and then the lines of the file
/// that RIDGE_NICKNAMES names.
std::vector<std::pair<std::string, std::string>> read_nicknames(
    const std::vector<std::string>& given);

/// The values of a -k, with each nickname of that file replaced by what it stands for.
std::vector<std::string> without_nicknames(const std::vector<std::string>& selectors);

}  // namespace ridge::cli
