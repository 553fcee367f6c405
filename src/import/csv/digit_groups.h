#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ridge::import {

/// This class removes the thousands separators that a spreadsheet added. "4,171" alone could be
/// either of two numbers, but not in a table that also has "6,358.2" or "1,048,576".
class DigitGroups {
 public:
  /// Returns nothing unless the first of the padded `rows` shows such separators beyond doubt.
  /// `columns` is in lower case.
  static std::optional<DigitGroups> find(std::string_view rows, char separator,
                                         std::span<const std::string> columns);

  /// Returns the padded `rows` without the separators.
  std::string remove_from(std::string_view rows) const;

 private:
  DigitGroups(char separator, std::vector<bool> is_text)
      : separator_(separator), is_text_(std::move(is_text)) {}

  /// Returns nothing unless the cell is a number with that decimal mark, in a column of numbers.
  std::optional<std::string> ungrouped(size_t column, std::string_view cell, char mark) const;

  char separator_;
  char decimal_mark_ = '.';
  std::vector<bool> is_text_;
};

}  // namespace ridge::import
