#include "query/selection.h"

#include "base/error.h"
#include "base/text.h"

namespace ridge::inline query {

Selection Selection::of_entry(std::string_view id) const {
  const std::vector<std::string_view> parts = split(id, '.');
  if (parts.empty() || !to_integer(parts.front())) throw UsageError("there is no entry '{}'", id);
  Selection narrowed = *this;
  narrowed.entry = id;
  narrowed.top = kNoLimit;
  narrowed.kernels = {std::string(parts.front())};
  // Without this filter, each of a million other dispatches would become an entry first.
  for (const std::string_view part : parts) {
    if (part.starts_with('d')) narrowed.dispatches = {parse_id_range(part.substr(1))};
  }
  return narrowed;
}

std::string EntryKey::id() const {
  std::string text = std::to_string(kernel);
  for (const auto& [letter, number] :
       {std::pair('r', rank), {'g', gpu}, {'d', dispatch}, {'m', marker}, {'s', shape}}) {
    if (number) text += fmt::format(".{}{}", letter, *number);
  }
  return text;
}

bool is_part_of_entry(std::string_view part, std::string_view entry) {
  return part.starts_with(entry) && (part.size() == entry.size() || part[entry.size()] == '.');
}

}  // namespace ridge::inline query
