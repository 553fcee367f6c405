#pragma once

#include <optional>

#include "base/io/file.h"
#include "import/rocprofv3/raw_file_builder.h"

namespace ridge::import {

/// This reads the trace in a rocpd database whose agents `file` knows, or only the dispatches of a
/// counting run. It returns nothing if the database has no such tables or views.
std::optional<Run> read_rocpd_trace(const fs::path& path, const RawFileBuilder& file,
                                    ReadMonitor& monitor);

}  // namespace ridge::import
