#pragma once

#include "report/outline.h"

namespace CLI {
class App;
}

namespace ridge::cli {

/// A command and those below it, without what is hidden.
CommandOutline outline_of(const CLI::App& command);

}  // namespace ridge::cli
