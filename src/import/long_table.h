#pragma once

#include <vector>

#include "import/csv/reader.h"
#include "import/read_options.h"
#include "import/run.h"

namespace ridge {

/// Whether the file has a row for each dispatch and counter.
bool is_long_table(const CsvReader& reader);

std::vector<Run> read_long_table(CsvReader& reader, const ReadContext& context);

}  // namespace ridge
