#include "output/markdown/markup.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace ridge::output {
namespace {

/// The sites find mentions and references after they have removed escapes, so it takes a character
/// of no width to break one.
constexpr std::string_view kNoWidthSpace = "&#8203;";
constexpr size_t kMostDigitsOfListItem = 9;

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

/// Says whether the character that begins `rest` could act as markup after `before`.
bool needs_escape(std::string_view before, std::string_view rest) {
  const char next = rest.size() > 1 ? rest[1] : ' ';
  const bool follows_word = !before.empty() && is_word_letter(before.back());
  const bool follows_number = !before.empty() && before.size() <= kMostDigitsOfListItem &&
                              std::ranges::all_of(before, is_digit);
  switch (rest.front()) {
    case '_':
      return !follows_word || !is_word_letter(next);
    case ':':
      return next == '/';
    case '.':
      return (follows_number && next == ' ') || before.ends_with("www") || before.ends_with("WWW");
    case ')':
      return follows_number && next == ' ';
    case '+':
    case '-':
      return before.empty() && !is_word_letter(next);
    case '/':
    case '=':
    case '>':
      return before.empty();
    default:
      return std::string_view("\\`*<[]|$~&#").find(rest.front()) != std::string_view::npos;
  }
}

/// Gives a run of backticks that is longer than any in the text.
std::string fence_around(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');  // NOLINT(modernize-return-braced-init-list): that is a list.
}

}  // namespace

std::string escaped_markdown(std::string_view text) {
  const std::string safe = printable(replace_all(text, "\n", " "));
  const std::string_view line = trim(safe);
  std::string escaped;
  for (size_t i = 0; i < line.size(); ++i) {
    if (needs_escape(line.substr(0, i), line.substr(i))) escaped += '\\';
    escaped += line[i];
  }
  return escaped;
}

std::string inert_markdown(std::string_view text) {
  const std::string line = escaped_markdown(text);
  std::string inert;
  for (size_t i = 0; i < line.size(); ++i) {
    inert += line[i];
    const bool may_refer = line[i] == '@' || line[i] == '#' || line[i] == '!';
    if (may_refer && i + 1 < line.size() && line[i + 1] != ' ') inert += kNoWidthSpace;
  }
  return inert;
}

std::string markdown_code(std::string_view text) {
  const std::string safe = printable(trim(text));
  if (safe.empty()) return "";
  const std::string fence = fence_around(safe, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", safe);
}

std::string markdown_code_block(std::string_view lines) {
  return fmt::format("{0}text\n{1}{0}", fence_around(lines, 3), lines);
}

}  // namespace ridge::output
