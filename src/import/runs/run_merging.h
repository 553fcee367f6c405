#pragma once

#include <vector>

#include "import/runs/run.h"

namespace ridge::import {

/// Adds another part of the same execution, whose processes keep their numbers. The result has a
/// timeline only if both have one.
void append_run(Run& to, Run from);

/// Makes one run of the runs of an execution's processes, and numbers the processes in this order.
Run merge_processes(std::vector<Run> runs);

/// Completes a counting run from the kernel trace of the same execution: the trace has the
/// dispatches that were not counted, and grids of more than 32 bits.
void add_traced_dispatches(Run& counted, const Run& traced);

size_t count_samples(const Run& run);

/// Moves the elements of `from` to the end of `to`, and frees their memory.
template <class T>
void move_to_end(std::vector<T>& to, std::vector<T> from) {
  if (to.empty()) {
    to = std::move(from);
  } else {
    to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
  }
}

}  // namespace ridge::import
