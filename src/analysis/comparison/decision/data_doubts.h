#pragma once

#include <vector>

#include "report/comparison.h"

namespace ridge::analysis {

/// An inconclusive reason for each sign that a run is damaged or partial, or that the two are not
/// runs of the same job. No decision on times or counts can be made while there is one.
std::vector<Reason> doubts_about_data(const Comparison& comparison, bool rests_on_time);

}  // namespace ridge::analysis
