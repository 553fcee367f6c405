#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formula/program.h"
#include "report/comparison.h"

namespace ridge::analysis {

/// An Expectation is a hypothesis about a kernel after a change: "lds.conflict_share < 5". Besides
/// metrics and counters it may name `speedup`, and `before.KEY` for a value in the run before.
class Expectation {
 public:
  /// Throws a UsageError unless `text` is such a comparison.
  explicit Expectation(std::string_view text);

  /// Gives the metrics and counters that it needs of each run.
  Both<std::vector<std::string>> keys() const;
  bool names_speedup() const;

  /// It holds, or fails, only if it does so for every value that the measurements allow. Throws a
  /// UsageError if it names something that is no single metric.
  Reason evaluate(const KernelPair& pair, const WorkloadPair& workload) const;

 private:
  Program::Value compile(const Expression& expression);

  std::string text_;
  /// These name the program's inputs.
  std::vector<std::string> names_;
  Program program_;
};

}  // namespace ridge::analysis
