#include "output/text/page.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace ridge {
namespace {

constexpr int64_t kLeastWidth = 40;
constexpr int64_t kMostWidth = 1000;

std::string_view escape_code(Style style) {
  switch (style) {
    case Style::kPlain:
      break;
    case Style::kBold:
      return "\x1b[1m";
    case Style::kDim:
      return "\x1b[2m";
    case Style::kHeading:
      return "\x1b[1;36m";
    case Style::kWarning:
      return "\x1b[33m";
    case Style::kGood:
      return "\x1b[32m";
    case Style::kBad:
      return "\x1b[1;31m";
  }
  return "";
}

}  // namespace

Terminal Terminal::of_standard_output() {
  Terminal terminal;
  winsize size{};
  const bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
  const auto width =
      is_terminal && size.ws_col > 0 ? size.ws_col : to_integer(environment("COLUMNS"));
  if (width) terminal.width = static_cast<size_t>(std::clamp(*width, kLeastWidth, kMostWidth));
  terminal.color = is_terminal && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  return terminal;
}

Page& Page::add(std::string_view text, Style style) {
  const bool styled = terminal_.color && style != Style::kPlain && !text.empty();
  if (styled) text_ += escape_code(style);
  text_ += printable(text);
  if (styled) text_ += "\x1b[0m";
  return *this;
}

Page& Page::pad(size_t spaces) {
  text_.append(spaces, ' ');
  return *this;
}

void Page::end_line() {
  text_.erase(text_.find_last_not_of(' ') + 1);
  text_ += '\n';
}

void Page::paragraph(std::string_view lead, std::string_view text, Style style) {
  wrap(lead, text, "", style);
}

void Page::command(std::string_view lead, std::string_view text) {
  wrap(lead, text, " \\", Style::kBold);
}

void Page::wrap(std::string_view lead, std::string_view text, std::string_view line_end,
                Style style) {
  const size_t indent = display_width(lead);
  const size_t room = std::max<size_t>(width() - std::min(width(), indent + line_end.size()), 20);
  const std::string safe = printable(replace_all(text, "\n", " "));
  std::string current;
  add(lead, style);
  for (const std::string_view word : split(safe, ' ')) {
    if (!current.empty() && display_width(current) + 1 + display_width(word) > room) {
      line(std::exchange(current, "").append(line_end), style);
      pad(indent);
    }
    current.append(current.empty() ? "" : " ").append(word);
  }
  line(current, style);
}

}  // namespace ridge
