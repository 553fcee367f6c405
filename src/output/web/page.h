#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ridge::output {

/// The page is made of this bundle of web/, which the build defines.
extern const std::string_view kPageScript;
extern const std::string_view kPageStyle;

/// Gives the page as one document. It asks the server that sent it, unless it is given `answers`: a
/// JSON object from each request's URL to its answer, gzipped and in base 64.
std::string page_html(std::string_view answers = {});

/// Says whether a file starts as page_html does.
bool is_page(const std::filesystem::path& file);

}  // namespace ridge::output
