#pragma once

#include <span>
#include <string>
#include <vector>

#include "collect/collector.h"
#include "collect/nvidia/measurements.h"

namespace ridge::collect::nvidia {

/// Names the kernels that a further run should replay, if too much of the time has no counters.
std::vector<std::string> kernels_to_count_again(const Execution& execution,
                                                std::span<const ShapeMeasurements> shapes,
                                                const RunPlan& plan);

/// These notes say how kernels got their counters, and which of those in the plan lack some.
Notes describe_coverage(const Execution& execution, std::span<const ShapeMeasurements> shapes,
                        const RunPlan& plan);

/// Names the kernels that matter and have no listing, although nothing failed.
Notes describe_unlisted(const Execution& execution, std::span<const ShapeMeasurements> shapes,
                        const RunPlan& plan, const Listings& listings);

}  // namespace ridge::collect::nvidia
