#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/comparison/time_sum.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// This gives the speed-up of a sum of dispatches, with its interval and outcome. A change within
/// the tolerance counts as none, and runs of the same code differ by up to `run_noise_percent`.
TimeChange compare_times(const TimeSum& sum, double tolerance_percent, double run_noise_percent);

/// Says about how many dispatches in each run would shrink the interval until it is clear of the
/// speed-up `bound`, or nothing if the estimate lies so near it that no practical number would.
std::optional<size_t> dispatches_to_clear(const TimeChange& time, double bound);

/// Says that slow first dispatches tell another story than the speed-up.
std::string warm_up_doubt(const TimeChange& time);

}  // namespace ridge::analysis
