#pragma once

#include <CLI/CLI.hpp>

namespace ridge::cli {

/// Makes each flag of rocprof-compute's analyze that has no meaning here say what to use instead.
void add_retired_analyze_flags(CLI::App& command);
void add_retired_profile_flags(CLI::App& command);

}  // namespace ridge::cli
