#pragma once

#include "import/runs/run.h"

namespace ridge::import {

/// This repairs or removes the times that a run itself shows to be wrong, and notes that: those
/// that a spreadsheet has rounded too coarsely, and those that overlap on one queue.
void check_times(Run& run);

}  // namespace ridge::import
