#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "report/comparison.h"

namespace ridge {

/// With fewer launches than this, nothing can be said of a median at 95% confidence.
inline constexpr size_t kLeastLaunches = 5;

/// Compares two runs' durations of one kernel and shape, each in launch order. A change within the
/// tolerance counts as none, and whole runs of the same code differ by up to `run_noise_percent`.
/// One launch after does the work of `batch` launches before. docs/comparing.md describes the
/// method.
TimeChange compare_times(std::span<const double> before, std::span<const double> after,
                         double tolerance_percent, double run_noise_percent, double batch = 1);

/// About how many launches in each run would shrink the interval until it is clear of the speed-up
/// `bound`. Nothing if the estimate lies so near the bound that no practical number would.
std::optional<size_t> launches_to_clear(const TimeChange& time, double bound);

}  // namespace ridge
