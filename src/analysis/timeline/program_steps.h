// A step is one iteration of a program's main loop, such as a training step or a decoded token.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/timeline/operations.h"
#include "base/id_range.h"
#include "catalog/definitions.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// ProgramSteps finds one GPU's steps, from marker ranges or else from the order of its kernels.
class ProgramSteps {
 public:
  /// The timed steps are the `chosen` ones, which count from 1, or else all but those of warm-up.
  /// Throws a UsageError if there are steps, but none of those chosen.
  ProgramSteps(const GpuOperations& operations, const Definitions& definitions,
               const std::optional<IdRange>& chosen);

  /// This is 0 if the program has no steps.
  size_t timed_count() const { return end_ - first_; }
  /// Takes an index of GpuOperations::all.
  bool is_timed(size_t operation) const {
    return timed_count() > 0 && step_of_[operation] >= first_ && step_of_[operation] < end_;
  }
  uint32_t step_of(size_t operation) const { return step_of_[operation]; }
  /// There must be timed steps.
  double median_ns() const;
  std::optional<StepsReport> report() const;

 private:
  void measure(const GpuOperations& operations);
  size_t count_warm_up() const;

  /// This is the step of each operation, or kNoRow.
  std::vector<uint32_t> step_of_;
  bool is_marked_ = false;
  std::vector<double> lengths_;
  std::vector<double> dispatches_;
  size_t warm_up_ = 0;
  size_t first_ = 0;
  size_t end_ = 0;
};

}  // namespace ridge::analysis
