#include <fmt/core.h>

#include "base/text.h"
#include "output/manual/manual.h"

namespace ridge::output {
namespace {

/// A line of text. Its hyphens and quotes stay those that a shell understands.
std::string roff_line(std::string_view text) {
  std::string line = replace_all(text, "\\", "\\e");
  line = replace_all(replace_all(line, "-", "\\-"), "'", "\\(aq");
  line = replace_all(line, "\"", "\\(dq");
  return (line.starts_with('.') ? "\\&" : "") + line + '\n';
}

std::string roff_term(std::string_view term, std::string_view description) {
  return ".TP\n.B\n" + roff_line(term) + roff_line(description);
}

std::string roff_verbatim(const std::vector<std::string>& lines) {
  std::string text = ".nf\n";
  for (const std::string& line : lines) text += roff_line(line);
  return text + ".fi\n";
}

std::string roff_details(const CommandOutline& command) {
  std::string text = roff_line(command.description);
  for (const CommandOutline& below : command.commands) {
    text += roff_term(below.name, below.description);
  }
  for (const std::string& note : command.notes) text += ".PP\n" + roff_line(note);
  for (const OptionGroup& group : command.groups) {
    text += ".SS " + roff_line(group.title);
    for (const OptionOutline& option : group.options) {
      text += roff_term(option.synopsis(), option.description);
    }
  }
  return command.examples.empty() ? text
                                  : text + ".SS Examples\n" + roff_verbatim(command.examples);
}

}  // namespace

std::string man_page(const CommandOutline& program, std::string_view version) {
  std::vector<std::string> usages;
  std::string sections;
  program.walk([&](const CommandOutline& command) {
    usages.push_back(command.full_name + ' ' + command.usage);
    const std::string title = &command == &program ? "DESCRIPTION" : to_upper(command.full_name);
    sections += ".SH " + roff_line(title) + roff_details(command);
  });
  // Without a date, one version always gives the same page. Flags must not be hyphenated.
  return fmt::format(R"(.TH RIDGE 1 "" "ridge {}" "User Commands"
.nh
.ad l
.SH NAME
ridge \- GPU kernel profiler
.SH SYNOPSIS
{}{}.SH FILES
.TP
.I PREFIX/share/ridge
The manual, starting at README.md, with example recordings and integrations.
PREFIX is the folder that holds bin/ridge.
.TP
.I PREFIX/lib/ridge/compat
Put this folder first on PATH, and scripts that call rocprof\-compute run Ridge.
)",
                     version, roff_verbatim(usages), sections);
}

}  // namespace ridge::output
