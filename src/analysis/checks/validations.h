#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// Adds the records that `ridge numerics` stored at the workload's path, and a note for each.
void add_validations(WorkloadReport& workload);

/// A reason for each record. A speed-up does not count if the new kernel computes the wrong thing.
std::vector<Reason> decide_on_validations(const WorkloadReport& after);

}  // namespace ridge::analysis
