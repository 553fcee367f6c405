// These functions split, join, parse and escape text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ridge::inline base {

struct StringHash {
  using is_transparent = void;
  size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

/// A hash map that can be searched with a string_view.
template <class T>
using StringMap = std::unordered_map<std::string, T, StringHash, std::equal_to<>>;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& items, std::string_view separator);

/// Returns "a, b, c and 4 more".
std::string list_some(const std::vector<std::string>& items, size_t most = 3);

/// Returns "1 dispatch", "2 dispatches".
std::string count_of(size_t count, std::string_view noun);

/// Returns the whole of `text` as a number, or nothing. Infinities and NaN are not numbers.
std::optional<double> to_double(std::string_view text);
std::optional<int64_t> to_integer(std::string_view text, int base = 10);
/// Takes "0x1f" as well as "31".
std::optional<int64_t> hex_or_decimal(std::string_view text);

/// Returns an environment variable's value, or empty.
std::string_view environment(const char* name);

/// Returns a C++ symbol as its source spells it. Any other name is returned as it is.
std::string demangled(std::string_view name);

/// Orders "pass_2" before "pass_10".
bool natural_less(const std::string& a, const std::string& b);

/// Escapes all that a terminal could take as a command, and bytes that are not UTF-8.
std::string printable(std::string_view text);

/// Returns the terminal columns that printable text takes.
size_t display_width(std::string_view text);

/// Returns printable text cut to `width` columns, ending in an ellipsis if anything was lost.
std::string elide(std::string_view text, size_t width);

}  // namespace ridge::inline base
