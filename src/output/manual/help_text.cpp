#include <utility>

#include "output/manual/manual.h"

namespace ridge::output {
namespace {

/// Where descriptions start. A longer term gets a line of its own.
constexpr size_t kDescriptionColumn = 30;

void add_heading(const std::string& title, Page& page) {
  page.end_line();
  page.line(title + ':', Tone::kAccent);
}

void add_term(const std::string& term, const std::string& description, Page& page) {
  std::string lead = "  " + term + "  ";
  if (lead.size() > kDescriptionColumn) page.line(std::exchange(lead, ""));
  lead.resize(kDescriptionColumn, ' ');
  page.paragraph(lead, description);
}

}  // namespace

std::string help_text(const CommandOutline& command, const Terminal& terminal) {
  Page page(terminal);
  page.paragraph("", command.description);
  page.line("Usage: " + command.full_name + ' ' + command.usage);
  if (!command.commands.empty()) add_heading("Commands", page);
  for (const CommandOutline& below : command.commands) {
    add_term(below.name, below.description, page);
  }
  for (const OptionGroup& group : command.groups) {
    add_heading(group.title, page);
    for (const OptionOutline& option : group.options) {
      add_term(option.synopsis(), option.description, page);
    }
  }
  for (const std::string& note : command.notes) {
    page.end_line();
    page.paragraph("", note);
  }
  if (!command.examples.empty()) add_heading("Examples", page);
  for (const std::string& example : command.examples) page.line("  " + example);
  return page.text();
}

}  // namespace ridge::output
