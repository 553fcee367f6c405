#pragma once

#include "base/io/file.h"
#include "base/process/process.h"
#include "collect/amd/rocm.h"
#include "collect/amd/stock_counters.h"
#include "collect/collector.h"

namespace ridge::collect::amd {

/// The call of rocprofv3 that carries out a plan. Writes the files that it needs into `scratch`.
Command rocprofv3_command(const Rocm& rocm, const Command& application, const RunPlan& plan,
                          const SpeltGroups& counters, const fs::path& scratch);

/// Where that call leaves its results.
fs::path output_folder(const fs::path& scratch);

}  // namespace ridge::collect::amd
