#pragma once

#include <vector>

#include "import/runs/run.h"
#include "model/recording.h"

namespace ridge::import {

/// This joins the runs of an application into a Recording. It matches dispatches by identity
/// (kernel, GPU, grid, workgroup and occurrence), never by their position in a file.
Recording build_recording(Device device, std::vector<Run> runs);

/// What two runs' dispatches must have in common to be the same, beside GPU and occurrence.
enum class JoinBy {
  kGrid,
  /// For programs whose grids change from run to run.
  kKernel,
};

/// Returns the counters of one more run, in passes over the recording's dispatches. Dispatches that
/// it does not have are left out, and `notes` says so.
std::vector<Pass> match_run(const Recording& recording, Run run, JoinBy join_by, Notes& notes);

}  // namespace ridge::import
