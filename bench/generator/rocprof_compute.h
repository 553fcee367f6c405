#pragma once

#include "base/io/file.h"
#include "data_set.h"

namespace ridge::bench {

// Workloads as rocprof-compute's releases write them.

/// A row for each dispatch in pmc_perf.csv, and a file for each level.
void write_wide(const DataSet& data, const fs::path& folder);

/// A row for each dispatch and counter, with the passes one after another in pmc_perf.csv.
void write_long(const DataSet& data, const fs::path& folder);

/// The same rows, in a file for each pass.
void write_passes(const DataSet& data, const fs::path& folder);

}  // namespace ridge::bench
