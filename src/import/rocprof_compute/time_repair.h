#pragma once

#include <span>

#include "import/runs/run.h"

namespace ridge::import {

// rocprof-compute's wide tables get their times from a run of its own, which timestamps.csv holds.
// They are copied row by row, so a table that lacks some dispatches gets those of others.

/// Where a run carries, to the nanosecond, times that belong to other dispatches of `witness`,
/// gives each dispatch its own, or none. All have one table.
void return_misplaced_times(std::span<Run> runs, const Run& witness);

/// Replaces the times of `run` that are far from those on which two or more others agree.
void outvote_times(Run& run, std::span<const Run> others);

}  // namespace ridge::import
