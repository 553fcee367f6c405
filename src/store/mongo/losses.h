#pragma once

#include <string>

#include "analysis/loaded_workloads.h"

namespace ridge {

/// What the reader of an export must know, as rocprof-compute's layout cannot hold all of a
/// workload: what was left out, and the notes on its data. Empty if there is nothing to tell.
std::string note_on_losses(const LoadedWorkloads::Workload& workload);

}  // namespace ridge
