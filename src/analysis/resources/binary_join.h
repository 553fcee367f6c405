#pragma once

#include <span>

#include "model/device.h"
#include "report/report.h"
#include "resources/binary.h"

namespace ridge {

/// Gives each kernel of the workload what the compiler recorded of it, found by name and
/// architecture. A kernel gets nothing, and a note says so, if the binaries lack it or have it with
/// other resources than it ran with.
void join_binaries(std::span<const Binary> binaries, const Facts& chip, WorkloadReport& workload);

}  // namespace ridge
