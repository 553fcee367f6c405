#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/comparison.h"

namespace ridge::inline query {

/// Says what came of the user's test of correctness.
struct CheckResult {
  std::string command;
  /// This is empty if it passed.
  std::string failure;
};

/// Says how two runs are compared, and what is to be decided from that.
struct Criteria {
  /// These kernels are paired whatever their names. Each has a selector for each run.
  std::vector<Both<std::string>> pairs;
  /// Two workloads' kernels are paired whatever their names, if each has only one.
  bool pair_sole_kernels = false;
  double tolerance_percent = 3;
  /// Two runs of the same code may differ so much. One step of a GPU's clock is nearly this.
  double run_noise_percent = 1;
  /// If this is unset, runs are compared whole, and parts that were picked out per dispatch.
  std::optional<Basis> basis;
  /// The user may state how many steps each run has.
  std::optional<Both<double>> steps;
  /// The user states that the run after computes the same result, even if it does less work.
  bool same_result = false;

  std::optional<CheckResult> check;
  /// Each is a comparison that must hold, such as "lds.conflict_share < 5".
  std::vector<std::string> hypotheses;
  std::optional<double> fail_if_slower_percent;
};

}  // namespace ridge::inline query
