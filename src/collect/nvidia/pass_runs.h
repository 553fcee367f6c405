#pragma once

#include <span>
#include <vector>

#include "collect/nvidia/measurements.h"

namespace ridge::collect::nvidia {

/// This makes a run for each pass, which adds its counters to the execution's dispatches. A
/// replayed one has a row in every run, because analysis reads a counter from one pass for all
/// kernels.
std::vector<import::Run> to_pass_runs(const Execution& execution,
                                      std::span<const ShapeMeasurements> shapes);

}  // namespace ridge::collect::nvidia
