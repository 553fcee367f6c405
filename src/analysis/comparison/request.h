#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/comparison/expectation.h"
#include "report/comparison.h"

namespace ridge {

/// What came of the user's test of correctness.
struct CheckResult {
  std::string command;
  /// Empty if it passed.
  std::string failure;
};

/// What to compare, and what to decide from it.
struct ComparisonRequest {
  /// Selectors as in Query::kernels. A place by time is one in the run before.
  std::vector<std::string> kernels;
  /// Kernels to pair whatever their names: a selector for each run.
  std::vector<Both<std::string>> pairs;
  /// Pairs two workloads' kernels whatever their names if each has only one.
  bool pair_sole_kernels = false;
  double tolerance_percent = 3;
  /// How far two runs of the same code may differ. One step of a GPU's clock is nearly this much.
  double run_noise_percent = 1;
  /// Unset, two runs are compared whole, and parts that were picked out launch by launch.
  std::optional<Basis> basis;
  /// How many steps each run has, if the user states it.
  std::optional<Both<double>> steps;
  /// The user states that the run after computes the same result, even if it does less work.
  bool same_result = false;

  /// Keys of the metrics that are reported if they move, and of those that measure work.
  std::vector<std::string> watched;
  std::vector<std::string> work;
  /// The rows of the run before to set side by side: by id, or by key if they have none.
  std::set<std::string> rows;
  bool every_row = false;

  std::optional<CheckResult> check;
  std::vector<Expectation> expectations;
  std::optional<double> fail_if_slower_percent;

  bool asks_for_decision() const {
    return check || !expectations.empty() || fail_if_slower_percent;
  }
  bool rests_on_time() const {
    return fail_if_slower_percent || expectations.empty() ||
           std::ranges::any_of(expectations, &Expectation::names_speedup);
  }
};

}  // namespace ridge
