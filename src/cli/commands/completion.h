#pragma once

#include <span>
#include <string>

#include "report/outline.h"

namespace ridge::cli {

/// What the last of `words` could become, as lines of a word, a tab and its meaning. The words
/// follow the program's name. With no lines, the shell completes the names of files.
std::string completions(const CommandOutline& program, std::span<const std::string> words);

}  // namespace ridge::cli
