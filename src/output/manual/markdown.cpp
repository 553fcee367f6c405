#include "output/manual/markdown.h"

#include <fmt/core.h>

#include "base/text.h"

namespace ridge::output {

std::string markdown_link(std::string_view title) {
  return fmt::format("[{}](#{})", title, replace_all(title, " ", "-"));
}

std::string reference_heading(std::string_view title) {
  return fmt::format("<!-- Written by `make reference`. Edits here are lost. -->\n\n# {}\n\n",
                     title);
}

}  // namespace ridge::output
