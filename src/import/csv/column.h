#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "import/csv/reader.h"

namespace ridge::import {

/// This class finds a column of a CSV file by name, and reads its cell in a block's current row.
class CsvColumn {
 public:
  /// Takes the first of these names that the header has. Without one, every cell is empty.
  CsvColumn(const CsvReader& reader, std::initializer_list<std::string_view> names)
      : index_(reader.find_column(names)) {}
  explicit CsvColumn(std::optional<size_t> index) : index_(index) {}
  /// Throws an InputError if the header lacks this name.
  static CsvColumn required(const CsvReader& reader, std::string_view name) {
    return CsvColumn(reader.required_column(name));
  }

  bool exists() const { return index_.has_value(); }
  std::optional<size_t> index() const { return index_; }

  std::string text(const CsvReader::Block& row) const;
  /// Saves the copy of text(), for a cell that has no quotes within it.
  std::string_view word(const CsvReader::Block& row) const;
  /// These give -1 for a cell that is empty or holds something else.
  int64_t count(const CsvReader::Block& row) const;
  int64_t timestamp(const CsvReader::Block& row) const;

 private:
  std::optional<size_t> index_;
};

}  // namespace ridge::import
