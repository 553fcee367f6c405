#include "import/csv/digit_groups.h"

#include <fmt/core.h>
#include <algorithm>
#include <functional>

#include "base/ranges.h"
#include "base/text.h"
#include "import/csv/cell.h"
#include "import/csv/row_splitter.h"

namespace ridge::import {
namespace {

constexpr size_t kGroupDigits = 3;

bool is_digit_group(std::string_view text) {
  return text.size() == kGroupDigits && is_digits(text);
}

}  // namespace

std::optional<std::string> DigitGroups::ungrouped(size_t column, std::string_view cell,
                                                  char mark) const {
  cell = unquoted(cell);
  if (column >= is_text_.size() || is_text_[column] || is_digits(cell)) return std::nullopt;
  const char other = mark == '.' ? ',' : '.';
  const size_t point = std::min(cell.find(mark), cell.size());
  const std::string_view fraction = cell.substr(std::min(point + 1, cell.size()));
  std::string whole(cell.substr(0, point));
  for (const std::string_view space : {" ", "\u00A0", "\u202F", "'", "\u2019"}) {
    whole = replace_all(whole, space, {&other, 1});
  }
  const std::vector<std::string_view> groups = split(whole, other);
  const std::string_view first = groups.front();
  if (first.empty() || !is_digits(first) || !is_digits(fraction)) return std::nullopt;
  if (groups.size() > 1 && (first.size() > kGroupDigits || first.starts_with('0') ||
                            !std::all_of(groups.begin() + 1, groups.end(), is_digit_group))) {
    return std::nullopt;
  }
  std::erase(whole, other);
  if (fraction.empty()) return whole;
  // With a fourth decimal, it cannot be taken for thousands again.
  return fmt::format("{}.{}{}", whole, fraction, fraction.size() == kGroupDigits ? "0" : "");
}

std::optional<DigitGroups> DigitGroups::find(std::string_view rows, char separator,
                                             std::span<const std::string> columns) {
  RowSplitter row(rows, separator);
  if (!row.next()) return std::nullopt;
  const auto is_text = [](auto& name) { return name.ends_with("name") || name == "function"; };
  DigitGroups groups(separator, mapped(columns, is_text));
  for (size_t i = 0; i < row.size(); ++i) {
    // A number has one decimal mark at most, so a second mark groups its digits.
    if (std::ranges::count_if(unquoted(row[i]), std::not_fn(is_digit)) < 2) continue;
    const bool fits_point = groups.ungrouped(i, row[i], '.').has_value();
    const bool fits_comma = separator != ',' && groups.ungrouped(i, row[i], ',');
    if (!fits_point && !fits_comma) continue;
    // Spaces group digits under either mark, and semicolons go with decimal commas.
    groups.decimal_mark_ = fits_comma && (!fits_point || separator == ';') ? ',' : '.';
    return groups;
  }
  return std::nullopt;
}

std::string DigitGroups::remove_from(std::string_view rows) const {
  std::string plain;
  const char* copied = rows.data();
  for (RowSplitter row(rows, separator_); row.next();) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::optional<std::string> number = ungrouped(i, row[i], decimal_mark_);
      if (!number) continue;
      plain.append(copied, row[i].data()).append(*number);
      copied = row[i].data() + row[i].size();
    }
  }
  return plain.append(copied, rows.data() + rows.size());
}

}  // namespace ridge::import
