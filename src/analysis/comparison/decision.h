#pragma once

#include <optional>

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge {

/// Rules on the request's check, expectations and gate. Nothing if it has none of them.
std::optional<Decision> decide(const Comparison& comparison, const ComparisonRequest& request);

}  // namespace ridge
