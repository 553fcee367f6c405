#pragma once

// A shorter time is a speed-up only for the same work, so a comparison estimates each run's work.

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "analysis/metrics/quantities.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// The sums of these metrics are a dispatch's arithmetic and its traffic to memory.
inline constexpr auto kArithmeticKeys =
    std::to_array<std::string_view>({"work.flops", "matrix.int8_ops"});
inline constexpr auto kTrafficKeys =
    std::to_array<std::string_view>({"memory.read_bytes", "memory.write_bytes"});

/// Says whether the workload has the counters for any of those metrics.
bool counts_work(const WorkloadReport& workload);

/// Work is that of a dispatch, whatever the tables divide counts by. This must come before they are
/// laid out, since a WorkMeter takes the first quantity of each key.
void measure_work_per_dispatch(const Chip& chip, Quantities& quantities);

/// A WorkChange says how the work of one dispatch changed.
struct WorkChange {
  /// This is the work after over that before.
  double ratio = 1;
  /// This names what shows the change, such as "arithmetic". It is empty if the work is the same.
  std::string_view measure;
  /// The same work came in dispatches of another size.
  bool is_regrouped = false;
};

/// A WorkMeter tells from counters, grids and times whether two runs gave a kernel the same work.
class WorkMeter {
 public:
  explicit WorkMeter(const WorkloadPair& workload);

  WorkChange change_of(const KernelPair& pair) const;
  /// Says whether the kernels that only the run after has do the arithmetic of those that are gone.
  bool is_taken_over(const std::vector<UnmatchedKernel>& unmatched) const;

 private:
  /// These are the terms of each measure, as indexes of each workload's quantities.
  std::vector<Both<size_t>> arithmetic_;
  std::vector<Both<size_t>> traffic_;
};

/// Says in a pair's notes how its dispatches and their work differ. Its time must be set.
void note_work(const WorkChange& work, const Comparison& comparison, KernelPair& pair);

/// Gives what a reader must know before reading any time: which kernels did other work, or are
/// gone.
Notes notes_on_work(const Comparison& comparison);

/// Tells the user how to answer a doubt about less work. A kernel that was renamed seems to be
/// gone, so that comes first if the doubt is about kernels that have no counterpart.
std::string advice_on_less_work(const Comparison& comparison, bool has_unmatched);

}  // namespace ridge::analysis
