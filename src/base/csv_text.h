#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ridge::inline base {

/// This class builds comma-separated text, one cell at a time.
class CsvText {
 public:
  /// Adds text that must read back unchanged.
  CsvText& cell(std::string_view text);
  /// Adds text for people, which cannot act on a terminal or become a spreadsheet's formula.
  CsvText& label(std::string_view text);
  /// Adds cells that another CsvText has already formatted.
  CsvText& cells(std::string_view formatted);
  /// Adds the shortest digits that read back equal. NaN gives an empty cell.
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
