#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/note.h"

namespace ridge::import {

/// This class collects the unusable rows and cells of a CSV file, so that reading can go on.
class CsvFaults {
 public:
  void add_row(size_t row, std::string_view problem);
  void add_cell(size_t row, std::string_view column, std::string_view cell);
  /// Adds the faults of a later part of the file, which counted its rows from `rows_before`.
  void append(const CsvFaults& later, size_t rows_before);

  size_t bad_cells() const { return cells_.count; }
  Notes notes(const std::string& file) const;

 private:
  struct Faults {
    size_t count = 0;
    size_t first_row = 0;
    std::string first_problem;
  };

  Faults rows_;
  Faults cells_;
  std::vector<std::string> columns_;
};

}  // namespace ridge::import
