#pragma once

#include "base/file.h"
#include "model/recording.h"

namespace ridge {

/// Throws a UsageError unless a workload may be written to `folder`: it must be absent or empty,
/// or, with `overwrite`, a workload. Other content is never replaced.
void check_workload_target(const fs::path& folder, bool overwrite);

/// Writes a workload in Ridge's format (docs/formats.md), whole or not at all.
void write_workload(const Recording& recording, const fs::path& folder, bool overwrite);

}  // namespace ridge
