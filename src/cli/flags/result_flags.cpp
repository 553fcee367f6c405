#include "cli/flags/result_flags.h"

#include <CLI/CLI.hpp>

namespace ridge::cli {

output::Terminal terminal_for(const fs::path& path, bool plain) {
  output::Terminal terminal =
      path.empty() ? output::Terminal::of_standard_output() : output::Terminal();
  if (plain) terminal.color = false;
  return terminal;
}

void ResultFlags::add_to(CLI::App& command) {
  command.add_option("--output-format", format_, "txt (default) or json")
      ->type_name("FORMAT")
      ->transform(CLI::IsMember({"stdout", "txt", "json"}, CLI::ignore_case))
      ->group("Output");
  command.add_option("-o,--output", file_, "Write to this file")
      ->type_name("PATH")
      ->group("Output");
}

}  // namespace ridge::cli
