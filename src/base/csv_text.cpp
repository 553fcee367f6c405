#include "base/csv_text.h"

#include "base/number_text.h"
#include "base/text.h"

#include <cmath>

namespace ridge::inline base {

void CsvText::start_cell() {
  if (in_row_) text_ += ',';
  in_row_ = true;
}

CsvText& CsvText::cell(std::string_view text) {
  // Semicolons and tabs separate cells for the spreadsheets of some countries.
  const bool is_plain = text.find_first_of(",;\t\"\r\n") == std::string_view::npos;
  // Readers drop the space around a bare cell.
  if (is_plain && trim(text).size() == text.size()) return cells(text);
  return cells('"' + replace_all(text, "\"", "\"\"") + '"');
}

CsvText& CsvText::label(std::string_view text) {
  const std::string safe = printable(text);
  return cell(trim(safe).find_first_of("=+-@") == 0 ? '\'' + safe : safe);
}

CsvText& CsvText::cells(std::string_view formatted) {
  start_cell();
  text_ += formatted;
  return *this;
}

CsvText& CsvText::number(double value) {
  start_cell();
  if (!std::isnan(value)) append_exact(text_, value);
  return *this;
}

CsvText& CsvText::integer(int64_t value) { return cells(std::to_string(value)); }

void CsvText::end_row() {
  text_ += '\n';
  in_row_ = false;
}

}  // namespace ridge::inline base
