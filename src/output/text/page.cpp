#include "output/text/page.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "view/format.h"

namespace ridge::output {
namespace {

constexpr int64_t kLeastWidth = 40;
constexpr int64_t kMostWidth = 1000;

std::string_view escape_code(Tone tone) {
  switch (tone) {
    case Tone::kPlain:
      break;
    case Tone::kStrong:
      return "\x1b[1m";
    case Tone::kMuted:
      return "\x1b[2m";
    case Tone::kAccent:
      return "\x1b[1;36m";
    case Tone::kWarning:
      return "\x1b[33m";
    case Tone::kGood:
      return "\x1b[32m";
    case Tone::kBad:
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

Page& Page::add(std::string_view text, Tone tone) {
  const bool styled = terminal_.color && tone != Tone::kPlain && !text.empty();
  if (styled) text_ += escape_code(tone);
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

void Page::paragraph(std::string_view lead, std::string_view text, Tone tone) {
  add(lead, tone).hang(display_width(lead), text, tone);
}

void Page::hang(size_t indent, std::string_view text, Tone tone, std::string_view line_end) {
  const size_t room = std::max<size_t>(width() - std::min(width(), indent + line_end.size()), 20);
  std::vector<std::string> lines = view::wrapped(text, room);
  for (std::string& one : lines) {
    if (&one != lines.data()) pad(indent);
    line(&one == &lines.back() ? one : one.append(line_end), tone);
  }
}

}  // namespace ridge::output
