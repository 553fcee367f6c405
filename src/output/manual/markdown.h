#pragma once

#include <string>
#include <string_view>

namespace ridge::output {

/// Text in which Markdown finds no markup, inside a table or out.
std::string markdown_text(std::string_view text);

/// A link to the heading `title`, which holds only words, on the same page.
std::string markdown_link(std::string_view title);

/// The first lines of a generated page.
std::string reference_heading(std::string_view title);

}  // namespace ridge::output
