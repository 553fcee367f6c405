#include "base/id_range.h"

#include "base/error.h"
#include "base/text.h"

namespace ridge::inline base {

IdRange parse_id_range(std::string_view word) {
  const auto id = [&](std::string_view digits) {
    const auto number = to_integer(trim(digits));
    if (!number || *number < 0 || *number == IdRange().last) {
      throw UsageError("dispatch ids are given as 7, 3-9, '>7' or '<7', not '{}'", word);
    }
    return *number;
  };
  const std::string_view text = trim(word);
  if (text.starts_with(">=")) return {.first = id(text.substr(2))};
  if (text.starts_with("<=")) return {.last = id(text.substr(2))};
  if (text.starts_with('>')) return {.first = id(text.substr(1)) + 1};
  if (text.starts_with('<')) return {.last = id(text.substr(1)) - 1};
  const size_t mark = text.find_first_of("-:");
  if (mark == std::string_view::npos) return {id(text), id(text)};
  return {id(text.substr(0, mark)), id(text.substr(mark + 1))};
}

std::string to_string(const IdRange& range) {
  if (range.first == range.last) return std::to_string(range.first);
  if (range.last == IdRange().last) return fmt::format(">={}", range.first);
  return fmt::format("{}-{}", range.first, range.last);
}

}  // namespace ridge::inline base
