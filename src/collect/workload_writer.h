#pragma once

#include "base/file.h"
#include "model/recording.h"

namespace ridge {

/// Throws a UsageError unless a workload may be written to `folder`: it must be absent or empty,
/// or, with `overwrite`, a workload. Other content is never replaced.
void check_workload_target(const fs::path& folder, bool overwrite);

/// Makes a new folder with the files of Ridge's format (docs/formats.md).
void write_workload_files(const Recording& recording, const fs::path& folder);

/// The same, after checking the target, and whole or not at all.
void write_workload(const Recording& recording, const fs::path& folder, bool overwrite);

}  // namespace ridge
