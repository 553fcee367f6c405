#pragma once

#include <span>

#include "collect/nvidia/execution.h"
#include "model/timeline.h"

namespace ridge::collect::nvidia {

/// This makes a Timeline of the kernels, copies, calls and ranges in the logs of an execution.
Timeline to_timeline(const Execution& execution, std::span<const ProcessLog> logs,
                     std::span<const Gpu> gpus);

}  // namespace ridge::collect::nvidia
