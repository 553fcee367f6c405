#pragma once

#include "base/io/file.h"
#include "import/runs/run.h"

namespace ridge::import {

/// This detects a kernel trace that was cut between two rows, and so looks whole. It adds a note if
/// rocprofv3's own summary, PREFIX_kernel_stats.csv, has more dispatches.
void check_against_kernel_stats(Run& trace, const fs::path& stats);

}  // namespace ridge::import
