// These functions read the CSV files in which rocprofv3 writes traces and PC samples.
#pragma once

#include <vector>

#include "base/io/file.h"
#include "import/read_options.h"
#include "import/runs/run.h"

namespace ridge::import {

/// Returns whether a CSV file is one of rocprofv3's traces or summaries, to judge by its header.
bool is_trace_table(const fs::path& path);

/// Reads the trace and PC-sample tables that share a prefix, and tells them apart by their headers.
/// An earlier run with that prefix may have left some: those that do not fit the kernel trace are
/// left out with a note, and if that is the fate of `wanted`, it is read alone.
Run read_trace_tables(const std::vector<fs::path>& paths, const fs::path& wanted,
                      ReadMonitor& monitor);

}  // namespace ridge::import
