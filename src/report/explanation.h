#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/report.h"

namespace ridge::inline report {

/// All there is to say about one metric.
struct Explanation {
  /// How some architectures compute it.
  struct Definition {
    std::vector<std::string> architectures;
    /// By name: its formula, its peak's, and those of the metrics that they name.
    std::vector<std::pair<std::string, std::string>> formulas;
    std::vector<std::string> counters;
    /// "2.1.9, 11.2.3 on gfx942".
    std::vector<std::string> ids;
  };

  /// What went into it for one kernel.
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
