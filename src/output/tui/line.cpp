#include "output/tui/line.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace ridge::output {
namespace {

constexpr char kSequenceStart = '\x1b';
constexpr int64_t kFirstColorCode = 30;

/// `codes` are the numbers of an escape sequence: "1;36".
Look with_codes(Look look, std::string_view codes) {
  for (const std::string_view word : split(codes, ';')) {
    const int64_t code = to_integer(word).value_or(0);
    if (code == 0) look = {};
    if (code == 1) look.bold = true;
    if (code == 2) look.dim = true;
    if (code >= kFirstColorCode) look.color = static_cast<uint8_t>(code - kFirstColorCode);
  }
  return look;
}

Line line_of(std::string_view text) {
  Line line;
  Look look;
  while (!text.empty()) {
    if (text.front() == kSequenceStart) {
      const size_t end = text.find('m');
      look = with_codes(look, text.substr(2, end - 2));
      text.remove_prefix(end + 1);
      continue;
    }
    const std::string_view run = text.substr(0, text.find(kSequenceStart));
    line.text += run;
    line.looks.resize(line.text.size(), look);
    text.remove_prefix(run.size());
  }
  return line;
}

}  // namespace

void Line::reverse(size_t first_byte, size_t bytes) {
  for (Look& look : std::span(looks).subspan(first_byte, bytes)) look.reversed = !look.reversed;
}

void Line::select(size_t width) {
  text.append(width - std::min(width, display_width(text)), ' ');
  looks.assign(text.size(), {.reversed = true});
}

void Line::highlight(std::string_view search) {
  if (search.empty()) return;
  const std::string all = to_lower(text);
  const std::string part = to_lower(search);
  for (size_t at = all.find(part); at != std::string::npos; at = all.find(part, at + part.size())) {
    reverse(at, part.size());
  }
}

Lines lines_of(std::string_view page_text) {
  Lines lines;
  if (page_text.empty()) return lines;
  if (page_text.ends_with('\n')) page_text.remove_suffix(1);
  for (const std::string_view text : split(page_text, '\n')) lines.push_back(line_of(text));
  return lines;
}

bool matches(std::string_view text, std::string_view search) {
  return search.empty() || to_lower(text).find(to_lower(search)) != std::string::npos;
}

}  // namespace ridge::output
