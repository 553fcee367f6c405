#pragma once

#include "base/io/file.h"

namespace ridge::cli {

/// This rewrites every workload at or below `input` in Ridge's format, at the same place below
/// `output`. Under mpirun or srun, each process takes its share of them.
void convert_workloads(const fs::path& input, const fs::path& output, bool overwrite, bool quiet);

}  // namespace ridge::cli
