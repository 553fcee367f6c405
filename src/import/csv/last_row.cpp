#include "import/csv/last_row.h"

#include <algorithm>

#include "import/csv/cell.h"
#include "import/csv/row_splitter.h"

namespace ridge::import {
namespace {

/// `rows` ends with a line break, or is empty.
std::string_view last_row_of(std::string_view rows) {
  const size_t line_break = rows.ends_with("\r\n") ? 2 : 1;
  if (rows.size() <= line_break) return rows;
  return rows.substr(whole_rows_length(rows.substr(0, rows.size() - line_break)));
}

/// `before` is the cell to its left, and `above` the one in the row above.
bool has_lost_its_end(std::string_view column, std::string_view cell, std::string_view before,
                      std::string_view above) {
  if (cell.empty()) return !unquoted(above).empty();
  if (!is_digits(cell)) return false;
  if (column == "end_timestamp" || column == "endns" || column == "completens") {
    return is_digits(before) && cell.size() < before.size();
  }
  return column == "grid_size_z" && cell.size() < above.size() && is_digits(above) &&
         above.starts_with(cell);
}

}  // namespace

OpenRow examine_open_row(std::string_view rows, char separator,
                         std::span<const std::string> columns) {
  const std::string_view text = last_row_of(rows);
  RowSplitter row(text, separator);
  if (!row.next()) return {};
  const size_t last = columns.size() - 1;
  if (row.size() <= last || std::ranges::count(text, '"') % 2 != 0) return {text, true};
  RowSplitter above(last_row_of(rows.substr(0, rows.size() - text.size())), separator);
  const bool has_above = above.next() && above.size() > last;
  return {text, has_lost_its_end(columns[last], row[last], last > 0 ? row[last - 1] : "",
                                 has_above ? above[last] : "")};
}

}  // namespace ridge::import
