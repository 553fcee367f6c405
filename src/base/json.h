#pragma once

// Reads and writes whole JSON documents. Boost.JSON does the rest.

#include <boost/json.hpp>
#include <string>
#include <string_view>

namespace ridge {

namespace json = boost::json;

/// Throws an InputError about `subject` if the text is not JSON, or too large to hold as a tree.
json::value parse_json(std::string_view text, std::string_view subject);

/// Writes ASCII, so that no name can act on a terminal that shows it. Bytes that are not UTF-8
/// become U+FFFD, and NaN becomes null. Without an indent, the text is one line.
std::string json_text(const json::value& value, size_t indent = 0);

}  // namespace ridge
