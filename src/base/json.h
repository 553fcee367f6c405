#pragma once

// These functions read and write whole JSON documents. Boost.JSON does the rest.

#include <boost/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace ridge::inline base {

namespace json = boost::json;

/// Gives nothing if the text is not JSON. Throws an InputError about `subject` if it is too large
/// or too deep to hold as a tree.
std::optional<json::value> try_parse_json(std::string_view text, std::string_view subject);
/// Throws an InputError in either case.
json::value parse_json(std::string_view text, std::string_view subject);

/// Writes ASCII, so that no name can act on a terminal that shows it. Bytes that are not UTF-8
/// become U+FFFD, and NaN becomes null. Without an indent, the text is one line.
std::string json_text(const json::value& value, size_t indent = 0);

/// Appends `value` as json_text would write it.
void append_json_string(std::string& text, std::string_view value);

}  // namespace ridge::inline base
