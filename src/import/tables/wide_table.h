#pragma once

#include "import/csv/reader.h"
#include "import/read_options.h"
#include "import/runs/run.h"

namespace ridge::import {

/// Reads a table with a row for each dispatch and a column for each counter, into a run with one
/// table.
Run read_wide_table(CsvReader& reader, const ReadContext& context);

}  // namespace ridge::import
