#pragma once

#include "base/io/file.h"
#include "import/runs/run.h"

namespace ridge::import {

/// A kernel trace that was cut between two rows looks whole. Notes if rocprofv3's own summary of
/// it, PREFIX_kernel_stats.csv, has more launches.
void check_against_kernel_stats(Run& trace, const fs::path& stats);

}  // namespace ridge::import
