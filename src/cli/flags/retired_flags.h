#pragma once

#include <CLI/CLI.hpp>

namespace ridge::cli {

/// These make each flag of rocprof-compute that has no meaning here say what to use instead.
void add_retired_analyze_flags(CLI::App& command);
void add_retired_profile_flags(CLI::App& command);

}  // namespace ridge::cli
