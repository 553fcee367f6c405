#pragma once

#include <span>
#include <string>

#include "report/outline.h"

namespace ridge::cli {

/// Shells complete a command line with this. It lists what the last of `words`, which follow the
/// program's name, could become: a word, a tab and its meaning on each line. With no lines, the
/// shell completes the names of files.
std::string completions(const CommandOutline& program, std::span<const std::string> words);

}  // namespace ridge::cli
