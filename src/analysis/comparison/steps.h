#pragma once

#include <optional>

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// Steps finds how many times as many steps of its loop the run after has, as the user states or as
/// the dispatches show. Unless the comparison is per step, that is taken to be 1.
class Steps {
 public:
  /// The comparison's kernels must be paired, and its basis set.
  Steps(const ComparisonRequest& request, const Comparison& comparison);

  double ratio() const { return ratio_; }
  /// This is set if the dispatches of different kernels grew by different factors.
  const std::optional<Reason>& doubt() const { return doubt_; }

  /// Gives what scales this shape's time after to the steps before. Set-up code runs once however
  /// many steps there are, so it is not scaled. One entry is null if only one run has the shape.
  double weight_of(const Both<const KernelReport*>& entries) const;

 private:
  double ratio_ = 1;
  bool are_equal_counts_set_up_ = false;
  std::optional<Reason> doubt_;
};

}  // namespace ridge::analysis
