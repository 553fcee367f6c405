#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "import/runs/run.h"

namespace ridge::import {

/// This says where a growing run's timeline has each thread and stream. One that is kept from part
/// to part saves finding that out anew, which for thousands of streams takes most of the time.
struct TimelinePlaces {
  std::map<Timeline::Thread, uint32_t> threads;
  std::map<Timeline::Stream, uint32_t> streams;
};

/// Adds the shapes of `from` to `to`, and returns the index that each has there.
std::vector<uint32_t> merge_shapes(Shapes& to, const Shapes& from);

/// This merges two parts of one execution, whose processes keep their numbers. The result has a
/// timeline only if both have one.
void append_run(Run& to, Run from);
void append_run(Run& to, Run from, TimelinePlaces& places);

/// Makes one run of the runs of an execution's processes, and numbers the processes in this order.
Run merge_processes(std::vector<Run> runs);

/// Completes a counting run from the kernel trace of the same execution: the trace has the
/// dispatches that were not counted, and grids of more than 32 bits.
void add_traced_dispatches(Run& counted, const Run& traced);

size_t count_samples(const Run& run);

}  // namespace ridge::import
