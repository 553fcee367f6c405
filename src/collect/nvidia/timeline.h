#pragma once

#include <span>

#include "collect/nvidia/execution.h"
#include "model/timeline.h"

namespace ridge::collect::nvidia {

/// `execution` is that of these logs.
Timeline to_timeline(const Execution& execution, std::span<const ProcessLog> logs,
                     std::span<const Gpu> gpus);

}  // namespace ridge::collect::nvidia
