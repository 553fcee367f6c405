#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#define HAVE_DECL_BASENAME 1  // Or libiberty declares it again, in conflict with <cstring>.
#include <libiberty/demangle.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace ridge::inline base {
namespace {

struct Character {
  /// Negative for a byte that is not UTF-8.
  utf8proc_int32_t code = -1;
  size_t size = 1;

  size_t width() const { return code < 0 ? 1 : static_cast<size_t>(utf8proc_charwidth(code)); }
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     std::ssize(text), &code);
  return size > 0 ? Character{code, static_cast<size_t>(size)} : Character{};
}

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

/// Format characters count too: they can reorder or hide the text around them.
bool is_control(utf8proc_int32_t code) {
  const auto category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

std::string shift_letters(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& c : result) {
    if (c >= from && c <= from + ('z' - 'a')) c = static_cast<char>(c - from + to);
  }
  return result;
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string to_lower(std::string_view text) { return shift_letters(text, 'A', 'a'); }

std::string to_upper(std::string_view text) { return shift_letters(text, 'a', 'A'); }

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

std::string list_some(const std::vector<std::string>& items, size_t most) {
  if (items.size() <= most) return join(items, ", ");
  const std::vector<std::string> shown(items.begin(), items.begin() + static_cast<ptrdiff_t>(most));
  return fmt::format("{} and {} more", join(shown, ", "), items.size() - most);
}

std::string count_of(size_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") || noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::optional<double> to_double(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<int64_t> to_integer(std::string_view text, int base) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<int64_t> hex_or_decimal(std::string_view text) {
  return text.starts_with("0x") ? to_integer(text.substr(2), 16) : to_integer(text);
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string demangled(std::string_view name) {
  // Without this test a C kernel called "f" would become "float".
  if (!name.starts_with("_Z")) return std::string(name);
  // Back-references let a short symbol double in length again and again. Only this form of the
  // demangler can be stopped, and it holds no memory.
  const auto append = [](const char* part, size_t size, void* text) {
    constexpr size_t kLongest = size_t{1} << 20;
    if (static_cast<std::string*>(text)->append(part, size).size() > kLongest) {
      throw std::length_error("a demangled name");
    }
  };
  std::string symbol(name);
  std::string result;
  try {
    const bool is_valid =
        cplus_demangle_v3_callback(symbol.c_str(), DMGL_PARAMS, append, &result) != 0;
    return is_valid ? result : symbol;
  } catch (const std::length_error&) {
    return symbol;
  }
}

bool natural_less(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code >= 0 && !is_control(character.code)) {
      result += text.substr(0, character.size);
    } else if (character.size == 1) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else {
      result += fmt::format("\\u{:04x}", character.code);
    }
    text.remove_prefix(character.size);
  }
  return result;
}

size_t display_width(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += character.width();
    text.remove_prefix(character.size);
  }
  return width;
}

std::string elide(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  size_t kept = 0;
  for (size_t used = 1;;) {
    const Character character = first_character(text.substr(kept));
    used += character.width();
    if (used > width) break;
    kept += character.size;
  }
  return std::string(text.substr(0, kept)) + "…";
}

}  // namespace ridge::inline base
