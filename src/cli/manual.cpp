#include "cli/manual.h"

#include <CLI/CLI.hpp>

#include "cli/completion.h"
#include "cli/destination.h"
#include "cli/outline.h"
#include "output/manual/manual.h"

namespace ridge {

std::string help_of(const CLI::App& app) {
  const std::vector<CLI::App*> parsed = app.get_subcommands();
  if (!parsed.empty()) return help_of(*parsed.front());
  return help_text(outline_of(app), Terminal::of_standard_output());
}

void add_manual_commands(CLI::App& app) {
  CLI::App* reference = app.add_subcommand("reference", "Print a part of the manual")->group("");
  reference->require_subcommand(1);
  const auto add_part = [&](const char* name, const char* help, auto text) {
    reference->add_subcommand(name, help)->group("Parts")->callback([text] { print(text()); });
  };
  add_part("man", "The man page", [&app] { return man_page(outline_of(app), RIDGE_VERSION); });
  add_part("commands", "The commands", [&app] { return command_reference(outline_of(app)); });
  add_part("metrics", "The metrics", [] { return metric_reference(Catalog()); });

  // The shell passes its whole line. From the first word on, the parser leaves that alone.
  CLI::App* complete = app.add_subcommand("complete", "Complete a command line")->group("");
  complete->prefix_command()->callback([&app, complete] {
    const std::vector<std::string> line = complete->remaining();
    if (!line.empty()) print(completions(outline_of(app), std::span(line).subspan(1)));
  });
}

}  // namespace ridge
