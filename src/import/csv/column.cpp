#include "import/csv/column.h"

#include <algorithm>

#include "import/csv/cell.h"

namespace ridge::import {

std::string CsvColumn::text(const CsvReader::Block& row) const {
  return index_ ? cell_text(row[*index_]) : "";
}

std::string_view CsvColumn::word(const CsvReader::Block& row) const {
  return index_ ? unquoted(row[*index_]) : "";
}

int64_t CsvColumn::count(const CsvReader::Block& row) const {
  return index_ ? cell_count(row[*index_], row.separator()).value_or(-1) : -1;
}

int64_t CsvColumn::timestamp(const CsvReader::Block& row) const {
  if (!index_) return -1;
  if (const int64_t time = plain_long_count(row[*index_]); time >= 0) return time;
  const long double time = cell_timestamp(row[*index_], row.separator()).value_or(-1);
  return std::max<int64_t>(static_cast<int64_t>(time), -1);
}

}  // namespace ridge::import
