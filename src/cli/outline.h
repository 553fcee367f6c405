#pragma once

#include <CLI/CLI.hpp>

#include "report/outline.h"

namespace ridge::cli {

/// This outlines a command and those below it for help and the manual, without what is hidden.
CommandOutline outline_of(const CLI::App& command);

/// Gives the example command lines that end the help of a command, or of "ridge" itself.
std::vector<std::string> examples_of(std::string_view command);

}  // namespace ridge::cli
