#pragma once

#include <string>
#include <vector>

#include "import/csv/reader.h"
#include "import/read_options.h"
#include "import/runs/run.h"

namespace ridge::import {

/// Whether the file has a row for each dispatch and counter.
bool is_long_table(const CsvReader& reader);

/// The counter whose value is in this column of the current row, or empty.
std::string counter_of_cell(const CsvReader& reader, const CsvReader::Block& row, size_t column);

std::vector<Run> read_long_table(CsvReader& reader, const ReadContext& context);

}  // namespace ridge::import
