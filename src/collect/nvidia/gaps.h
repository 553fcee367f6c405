#pragma once

// These functions turn the problems that profiled processes recorded into errors and notes.

#include <span>
#include <string_view>

#include "collect/nvidia/process_log.h"
#include "model/note.h"

namespace ridge::collect::nvidia {

bool has_dispatches(std::span<const ProcessLog> logs);

/// Throws an InputError, with the remedy, unless the run measured something worth keeping.
void require_measurements(std::span<const ProcessLog> logs, std::string_view program);

/// Says what went wrong in the processes.
Notes describe_gaps(std::span<const ProcessLog> logs);

}  // namespace ridge::collect::nvidia
