#pragma once

#include <span>

#include "import/runs/run.h"

namespace ridge::import {

// These functions repair the times in rocprof-compute's wide tables. It copies them row by row from
// timestamps.csv, so a table that lacks some dispatches gets the times of others.

/// Where a run carries, to the nanosecond, times that belong to other dispatches of `witness`,
/// gives each dispatch its own, or none. Each run has one table.
void return_misplaced_times(std::span<Run> runs, const Run& witness);

/// Replaces the times of `run` that are far from those on which two or more others agree.
void outvote_times(Run& run, std::span<const Run> others);

}  // namespace ridge::import
