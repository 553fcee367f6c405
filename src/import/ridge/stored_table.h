#pragma once

#include <algorithm>
#include <string_view>

#include "base/error.h"
#include "base/io/file.h"
#include "import/csv/column.h"
#include "import/read_options.h"
#include "model/timeline.h"

namespace ridge::import {

/// This is one table of a Ridge workload. Ridge writes it whole, so any fault means that the copy
/// is bad.
class StoredTable {
 public:
  StoredTable(const fs::path& folder, std::string_view file, std::string_view first_column,
              ReadMonitor& monitor)
      : path_(folder / file), reader_(path_, {first_column}), monitor_(monitor) {}

  CsvColumn column(std::string_view name) const { return CsvColumn::required(reader_, name); }
  CsvColumn optional_column(std::string_view name) const { return {reader_, {name}}; }

  void check(bool is_sound, std::string_view fault) const {
    if (!is_sound) throw InputError("{} is damaged: {}", path_.native(), fault);
  }

  /// An index of a table with this many rows, or kNoRow for an empty cell.
  uint32_t row_of(int64_t row, size_t rows) const {
    check(row < static_cast<int64_t>(rows), "it names a row that another table lacks");
    return row < 0 ? kNoRow : static_cast<uint32_t>(row);
  }

  /// Calls `parse` for each row on all cores, and `store` with its results in order.
  void read(const auto& parse, const auto& store) {
    const Notes notes = reader_.read_rows(parse, [&](const auto& parsed) {
      std::ranges::for_each(parsed, store);
      monitor_.advance({.file_bytes = reader_.block_file_bytes(),
                        .values = parsed.size() * sizeof(Timeline::Span) / sizeof(int32_t)});
    });
    if (!notes.empty()) {
      throw InputError("{} is damaged. {}", path_.native(), notes.front().message);
    }
  }

  void make_room_for_one(auto& items) const { reader_.make_room(items, 1); }

  void expect(size_t found, size_t promised, std::string_view things = "rows") const {
    if (found == promised) return;
    throw InputError("{} has {} {}, and its manifest says {}", path_.native(), found, things,
                     promised);
  }

 private:
  fs::path path_;
  CsvReader reader_;
  ReadMonitor& monitor_;
};

}  // namespace ridge::import
