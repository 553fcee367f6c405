#pragma once

#include <span>
#include <vector>

#include "collect/nvidia/discovery.h"
#include "collect/nvidia/process_log.h"
#include "import/run.h"

namespace ridge::nvidia {

/// Every launch as a dispatch, with counters where it was replayed. GPUs are numbered as in `gpus`.
std::vector<Run> to_runs(std::span<const ProcessLog> logs, std::span<const Gpu> gpus);

}  // namespace ridge::nvidia
