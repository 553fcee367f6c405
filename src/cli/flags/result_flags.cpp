#include "cli/flags/result_flags.h"

#include "cli/flags/flag_group.h"

namespace ridge::cli {

output::Terminal terminal_for(const fs::path& path, bool plain) {
  output::Terminal terminal =
      path.empty() ? output::Terminal::of_standard_output() : output::Terminal();
  if (plain) terminal.color = false;
  return terminal;
}

void ResultFlags::add_to(CLI::App& command) {
  const FlagGroup group{command, "Output"};
  group.option("--output-format", format_, "FORMAT", "txt (default) or json")
      ->transform(one_of({"stdout", "txt", "json"}));
  group.option("-o,--output", file_, "PATH", "Write to this file");
}

}  // namespace ridge::cli
