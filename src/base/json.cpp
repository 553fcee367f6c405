#include "base/json.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"

namespace ridge::inline base {
namespace {

/// Appends the escape of the first character of `rest`, and returns how many bytes that has.
size_t append_escape(std::string& text, std::string_view rest) {
  constexpr std::string_view kWithLetter = "\"\\\b\f\n\r\t";
  if (const size_t at = kWithLetter.find(rest.front()); at != std::string_view::npos) {
    (text += '\\') += R"("\bfnrt)"[at];
    return 1;
  }
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                     std::ssize(rest), &code);
  if (size <= 0) code = 0xFFFD;
  // JSON spells a character beyond 16 bits as UTF-16 does, with a pair of surrogates.
  text += code <= 0xFFFF
              ? fmt::format("\\u{:04x}", code)
              : fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
  return size > 0 ? static_cast<size_t>(size) : 1;
}

/// Boost.JSON's serializer cannot indent, and writes 0.5 as 5E-1 and NaN as NaN.
void append_json(const json::value& value, size_t indent, size_t depth, std::string& out) {
  const auto append_items = [&](std::string_view brackets, const auto& items, const auto& append) {
    const auto break_line = [&](size_t level) {
      if (indent > 0) out.append(1, '\n').append(indent * level, ' ');
    };
    out += brackets.front();
    for (const auto& item : items) {
      if (&item != items.begin()) out += ',';
      break_line(depth + 1);
      append(item);
    }
    if (!items.empty()) break_line(depth);
    out += brackets.back();
  };
  if (const json::object* object = value.if_object()) {
    append_items("{}", *object, [&](const json::key_value_pair& member) {
      append_json_string(out, member.key());
      out += indent > 0 ? ": " : ":";
      append_json(member.value(), indent, depth + 1, out);
    });
  } else if (const json::array* array = value.if_array()) {
    append_items("[]", *array,
                 [&](const auto& item) { append_json(item, indent, depth + 1, out); });
  } else if (const json::string* text = value.if_string()) {
    append_json_string(out, *text);
  } else if (const double* number = value.if_double()) {
    out += std::isfinite(*number) ? fmt::format("{}", *number) : "null";
  } else {
    out += json::serialize(value);
  }
}

}  // namespace

std::optional<json::value> try_parse_json(std::string_view text, std::string_view subject) {
  // A tree's nodes cost far more than their text, and each follows one of these marks.
  constexpr ptrdiff_t kMaxValues = 1 << 20;
  const auto is_mark = [](char letter) { return letter == ',' || letter == '[' || letter == '{'; };
  json::parse_options options;
  options.max_depth = 64;
  json::error_code error;
  if (std::ranges::count_if(text, is_mark) <= kMaxValues) {
    json::value value = json::parse(text, error, {}, options);
    if (!error) return value;
    if (error != json::error::too_deep) return std::nullopt;
  }
  throw InputError("{} has more than {} values or {} levels of nesting", subject, kMaxValues,
                   options.max_depth);
}

json::value parse_json(std::string_view text, std::string_view subject) {
  if (auto value = try_parse_json(text, subject)) return std::move(*value);
  throw InputError("{} is damaged: it is not JSON", subject);
}

void append_json_string(std::string& text, std::string_view value) {
  // Every byte of every metric's name passes here, and a table is quicker than four comparisons.
  static constexpr auto kPlain = [] {
    std::array<bool, 256> plain{};
    for (size_t c = ' '; c <= '~'; ++c) plain[c] = c != '"' && c != '\\';
    return plain;
  }();
  const auto is_plain = [](unsigned char c) { return kPlain[c]; };
  text += '"';
  while (!value.empty()) {
    const std::string_view plain(value.begin(), std::ranges::find_if_not(value, is_plain));
    text += plain;
    value.remove_prefix(plain.size());
    if (!value.empty()) value.remove_prefix(append_escape(text, value));
  }
  text += '"';
}

std::string json_text(const json::value& value, size_t indent) {
  std::string text;
  append_json(value, indent, 0, text);
  return text;
}

}  // namespace ridge::inline base
