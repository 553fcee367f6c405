#pragma once

// These functions put the user's text into GitHub's and GitLab's Markdown so that it stays text. It
// then makes no markup or link, mentions no person or issue, and gives no command to the site.

#include <string>
#include <string_view>

namespace ridge::output {

/// Escapes one line of text, for any place in a line or a table.
std::string escaped_markdown(std::string_view text);

/// Does the same for the user's text, and breaks its mentions and references too.
std::string inert_markdown(std::string_view text);

/// Gives one line of text as inline code.
std::string markdown_code(std::string_view text);

/// Gives printable lines, each of which ends in a line break, as a block of code.
std::string markdown_code_block(std::string_view lines);

}  // namespace ridge::output
