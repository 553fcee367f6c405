#pragma once

#include "base/io/file.h"

namespace CLI {
class App;
}

namespace ridge::cli {

void add_analyze_command(CLI::App& app);

/// Prints what `ridge analyze -p WORKLOAD` does.
void print_default_analysis(const fs::path& workload);

}  // namespace ridge::cli
