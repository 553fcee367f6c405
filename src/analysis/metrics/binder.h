#pragma once

// Binding ties each name in a formula to a column or a fact of one recording, so that it can run.

#include <optional>
#include <string>
#include <vector>

#include "analysis/checks/device_check.h"
#include "analysis/metrics/counter_index.h"
#include "formula/program.h"
#include "report/measurement.h"

namespace ridge::analysis {

/// An Input is a column that a bound formula reads.
struct Input {
  enum class Kind {
    kCounter,
    kDuration,
    kLaunch,
    /// 0 computes the lower bound of a formula that has only bounds, and 1 the upper.
    kBoundSide,
  };

  Kind kind = Kind::kCounter;
  /// This indexes CounterIndex::passes(). A duration without one is the dispatch's reported time.
  std::optional<size_t> pass;
  const Counter* counter = nullptr;
  const LaunchProperty* property = nullptr;

  bool operator==(const Input&) const = default;

  /// Gives the name as a formula would spell it.
  std::string name() const;
};

/// A BoundFormula has every name settled for one recording, and every counter tied to a pass.
struct BoundFormula {
  /// This is kNo if it can be computed.
  Missing missing = Missing::kNo;
  /// It cannot be computed for want of these counters and facts.
  std::vector<std::string> lacks;

  /// These facts of the device became constants.
  std::vector<std::pair<std::string, double>> facts;

  Program program;
  std::vector<Input> inputs;
};

/// A Binder binds formulas to one recording. Any number of threads may use it at once.
class Binder {
 public:
  Binder(const CheckedDevice& device, const CounterIndex& counters)
      : device_(device), counters_(counters) {}

  /// `channel` is the one that COUNTER[] means.
  BoundFormula bind(const Expression& expression, std::optional<int> channel = {}) const;

 private:
  const CheckedDevice& device_;
  const CounterIndex& counters_;
};

}  // namespace ridge::analysis
