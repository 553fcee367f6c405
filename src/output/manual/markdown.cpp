#include "output/manual/markdown.h"

#include <fmt/core.h>

#include "base/text.h"

namespace ridge::output {

std::string markdown_text(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*<[|$";
  std::string plain;
  for (const char letter : text) {
    if (kMarkup.find(letter) != std::string_view::npos) plain += '\\';
    plain += letter;
  }
  return plain;
}

std::string markdown_link(std::string_view title) {
  return fmt::format("[{}](#{})", title, replace_all(title, " ", "-"));
}

std::string reference_heading(std::string_view title) {
  return fmt::format("<!-- Written by `make reference`. Edits here are lost. -->\n\n# {}\n\n",
                     title);
}

}  // namespace ridge::output
