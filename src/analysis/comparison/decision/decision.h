#pragma once

#include <optional>
#include <vector>

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// This accepts or rejects a change by the request's check, expectations and gate, if it has any.
/// With any `doubts` about the data, times and counts decide nothing.
std::optional<Decision> decide(const Comparison& comparison, const ComparisonRequest& request,
                               const std::vector<Reason>& doubts);

/// Gives an inconclusive reason for each sign that a run is damaged or partial, or that the two are
/// not runs of the same job.
std::vector<Reason> doubts_about_data(const Comparison& comparison, bool rests_on_time);

}  // namespace ridge::analysis
