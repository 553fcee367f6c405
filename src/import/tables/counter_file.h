#pragma once

#include <cstdint>
#include <vector>

#include "base/io/file.h"
#include "import/csv/reader.h"
#include "import/read_options.h"
#include "import/runs/run.h"

namespace ridge::import {

/// This reads a CSV file of counters, wide or long. It throws an InputError if it has no dispatch.
std::vector<Run> read_counter_file(const fs::path& path, const ReadContext& context);

uint64_t total_size(const std::vector<fs::path>& files);

/// Reads a table with a row for each dispatch and a column for each counter. The run has one table.
Run read_wide_table(CsvReader& reader, const ReadContext& context);

/// Returns whether the file has a row for each dispatch and counter.
bool is_long_table(const CsvReader& reader);
std::vector<Run> read_long_table(CsvReader& reader, const ReadContext& context);
/// Returns the counter whose value is in this column of a long table's current row, or "".
std::string counter_of_cell(const CsvReader& reader, const CsvReader::Block& row, size_t column);

}  // namespace ridge::import
