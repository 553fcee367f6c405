#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ridge::import {

/// This tells whether a file's last row, if no line break ends it, was cut. A full disk or a broken
/// copy leaves such rows, but so do editors and spreadsheets.
struct OpenRow {
  /// This includes the line break that it lacks.
  std::string_view text;
  /// Whether it is plainly the beginning of a longer row. A count that lost digits is not plain.
  bool is_cut = false;
};

/// `rows` is the padded end of such a file, with a line break added. `columns` is in lower case.
OpenRow examine_open_row(std::string_view rows, char separator,
                         std::span<const std::string> columns);

}  // namespace ridge::import
