#pragma once

#include <vector>

#include "import/run.h"
#include "model/recording.h"

namespace ridge {

/// Joins runs of one application into a Recording. Dispatches are matched by identity (kernel, GPU,
/// grid, workgroup and occurrence), never by their position in a file.
Recording build_recording(Device device, std::vector<Run> runs);

}  // namespace ridge
