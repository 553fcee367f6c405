#pragma once

#include <CLI/CLI.hpp>

#include "report/outline.h"

namespace ridge::cli {

/// A command and those below it, without what is hidden.
CommandOutline outline_of(const CLI::App& command);

}  // namespace ridge::cli
