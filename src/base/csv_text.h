#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ridge::inline base {

/// Builds comma-separated text, one cell at a time.
class CsvText {
 public:
  /// Text that must read back unchanged.
  CsvText& cell(std::string_view text);
  /// Text for people: inert in a terminal, and never a formula in a spreadsheet.
  CsvText& label(std::string_view text);
  /// Cells that another CsvText has already formatted.
  CsvText& cells(std::string_view formatted);
  /// The shortest digits that read back equal. NaN gives an empty cell.
  CsvText& number(double value);
  CsvText& integer(int64_t value);
  void end_row();

  const std::string& text() const { return text_; }

 private:
  void start_cell();

  std::string text_;
  bool in_row_ = false;
};

}  // namespace ridge::inline base
