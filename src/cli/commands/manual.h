#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>

namespace ridge::cli {

/// Help and the manual are made from the parser. This gives the help of the last command parsed.
std::string help_of(const CLI::App& app);

/// Throws the UsageError for a command line that `app` has refused.
[[noreturn]] void fail_usage(const CLI::App& app, std::string_view refusal);

/// Adds the hidden commands by which the build gets the manual, and shells their completions.
void add_manual_commands(CLI::App& app);

}  // namespace ridge::cli
