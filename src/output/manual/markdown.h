#pragma once

#include <string>
#include <string_view>

namespace ridge::output {

/// The reference pages are Markdown. This escapes text so that it has no markup, in a table or out.
std::string markdown_text(std::string_view text);

/// Gives a link to the heading `title`, which holds only words, on the same page.
std::string markdown_link(std::string_view title);

/// Gives the first lines of a generated page.
std::string reference_heading(std::string_view title);

}  // namespace ridge::output
