#pragma once

#include <string>
#include <string_view>

namespace ridge::output {

/// Gives a link to the heading `title`, which holds only words, on the same page.
std::string markdown_link(std::string_view title);

/// Gives the first lines of a generated page.
std::string reference_heading(std::string_view title);

}  // namespace ridge::output
