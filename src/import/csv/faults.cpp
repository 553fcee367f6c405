#include "import/csv/faults.h"

#include <fmt/core.h>

#include "base/ranges.h"
#include "base/text.h"
#include "import/csv/cell.h"

namespace ridge::import {
namespace {

constexpr size_t kColumnsNamed = 6;

void remember(std::vector<std::string>& columns, std::string_view column) {
  if (columns.size() < kColumnsNamed && !contains(columns, column)) columns.emplace_back(column);
}

}  // namespace

void CsvFaults::add_row(size_t row, std::string_view problem) {
  if (rows_.count++ == 0) rows_ = {1, row, std::string(problem)};
}

void CsvFaults::add_cell(size_t row, std::string_view column, std::string_view cell) {
  if (cells_.count++ == 0) {
    cells_ = {1, row, fmt::format("'{}' for {}", elide(cell_text(cell), 24), elide(column, 60))};
  }
  remember(columns_, column);
}

void CsvFaults::append(const CsvFaults& later, size_t rows_before) {
  const auto add = [&](Faults& own, const Faults& more) {
    if (own.count == 0) own = {0, rows_before + more.first_row, more.first_problem};
    own.count += more.count;
  };
  add(rows_, later.rows_);
  add(cells_, later.cells_);
  for (const std::string& column : later.columns_) remember(columns_, column);
}

Notes CsvFaults::notes(const std::string& file) const {
  Notes notes;
  if (rows_.count > 0) {
    notes.push_back({NoteCode::unreadable_rows,
                     fmt::format("{}: left out {}. Row {} {}.", file, count_of(rows_.count, "row"),
                                 rows_.first_row, rows_.first_problem)});
  }
  if (cells_.count > 0) {
    notes.push_back(
        {NoteCode::unreadable_cells,
         fmt::format("{}: left out {} of {}{}. Row {} has {}, which is not plainly a count; save "
                     "numbers with all their digits, and without thousands separators.",
                     file, count_of(cells_.count, "value"), join(columns_, ", "),
                     columns_.size() == kColumnsNamed ? " and perhaps more" : "", cells_.first_row,
                     cells_.first_problem)});
  }
  return notes;
}

}  // namespace ridge::import
