#pragma once

#include "import/rocprofv3/raw_file.h"

namespace ridge::import {

/// PREFIX_results.db, an SQLite database. Another program's database holds no runs.
RawFile read_rocpd(const fs::path& path, const ReadContext& context);

}  // namespace ridge::import
