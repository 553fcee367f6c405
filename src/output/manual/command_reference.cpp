#include <fmt/core.h>

#include "base/text.h"
#include "output/manual/manual.h"
#include "output/manual/markdown.h"
#include "output/markdown/markup.h"

namespace ridge::output {
namespace {

std::string shell_block(const std::vector<std::string>& lines) {
  return fmt::format("\n```sh\n{}\n```\n", join(lines, "\n"));
}

std::string table_head(std::string_view title) {
  return fmt::format("\n| {} | |\n|---|---|\n", escaped_markdown(title));
}

std::string command_section(const CommandOutline& command) {
  std::string text =
      fmt::format("\n## {}\n\n{}\n", command.full_name, escaped_markdown(command.description));
  text += shell_block({command.full_name + ' ' + command.usage});
  if (!command.commands.empty()) text += table_head("Commands");
  for (const CommandOutline& below : command.commands) {
    text += fmt::format("| {} | {} |\n", markdown_link(below.full_name),
                        escaped_markdown(below.description));
  }
  for (const OptionGroup& group : command.groups) {
    text += table_head(group.title);
    for (const OptionOutline& option : group.options) {
      text += fmt::format("| `{}` | {} |\n", replace_all(option.synopsis(), "|", "\\|"),
                          escaped_markdown(option.description));
    }
  }
  for (const std::string& note : command.notes) text += '\n' + escaped_markdown(note) + '\n';
  return command.examples.empty() ? text : text + shell_block(command.examples);
}

}  // namespace

std::string command_reference(const CommandOutline& program) {
  std::string text = reference_heading("Command reference") +
                     "`ridge COMMAND --help` and `man ridge` say the same.\n";
  program.walk([&](const CommandOutline& command) { text += command_section(command); });
  return text;
}

}  // namespace ridge::output
