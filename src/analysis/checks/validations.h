#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// This adds the records that `ridge numerics` stored with a workload, and a note for each.
void add_validations(WorkloadReport& workload);

/// Gives a reason for each record, as a speed-up does not count if the new results are wrong.
std::vector<Reason> decide_on_validations(const WorkloadReport& after);

}  // namespace ridge::analysis
