#pragma once

namespace CLI {
class App;
}

namespace ridge::cli {

/// This adds `ridge compare`, which says whether a change helped.
void add_compare_command(CLI::App& app);

}  // namespace ridge::cli
