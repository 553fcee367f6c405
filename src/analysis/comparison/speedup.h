#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "analysis/comparison/time_sum.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// Gives the speed-up of a sum of launches, with its interval and its outcome. A change within the
/// tolerance counts as none, and whole runs of the same code differ by up to `run_noise_percent`.
TimeChange compare_times(const TimeSum& sum, double tolerance_percent, double run_noise_percent);

/// About how many launches in each run would shrink the interval until it is clear of the speed-up
/// `bound`. Nothing if the estimate lies so near the bound that no practical number would.
std::optional<size_t> launches_to_clear(const TimeChange& time, double bound);

/// Says that slow first launches tell another story than the speed-up.
std::string warm_up_doubt(const TimeChange& time);

}  // namespace ridge::analysis
