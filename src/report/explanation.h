#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/report.h"

namespace ridge::inline report {

/// An Explanation holds all that `ridge explain` says about one metric.
struct Explanation {
  /// A Definition says how some architectures compute the metric.
  struct Definition {
    std::vector<std::string> architectures;
    /// These are its formula, its peak's, and those of the metrics that they name, by name.
    std::vector<std::pair<std::string, std::string>> formulas;
    std::vector<std::string> counters;
    /// Each reads like "2.1.9, 11.2.3 on gfx942".
    std::vector<std::string> ids;
  };

  /// An Evaluation says what went into the metric for one kernel.
  struct Evaluation {
    std::string kernel;
    size_t dispatches = 0;
    Measurement measurement;
    std::vector<InputValue> inputs;
    std::vector<std::string> lacks;
  };

  QuantityInfo quantity;
  std::vector<Definition> definitions;
  std::vector<Evaluation> evaluations;
  /// These are about the workload that was evaluated.
  Notes notes;
};

}  // namespace ridge::inline report
