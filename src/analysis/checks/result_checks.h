#pragma once

#include <cstddef>
#include <span>

#include "analysis/checks/counter_checks.h"
#include "analysis/metrics/quantities.h"
#include "report/report.h"

namespace ridge::analysis {

/// ResultChecks flags each kernel's impossible measurements, and notes what may have caused them.
class ResultChecks {
 public:
  ResultChecks(const Chip& chip, Quantities& quantities);

  void check(KernelReport& kernel, const Disagreement& disagreement) const;

  /// Gives one note for each kind of doubt that any kernel raised, so that no output can miss it.
  static Notes summarize(std::span<const KernelReport> kernels);

 private:
  void check_clock(KernelReport& kernel) const;
  void check_ceilings(KernelReport& kernel) const;
  static void check_first_dispatch(KernelReport& kernel);
  static void check_coverage(KernelReport& kernel);

  const Quantities& quantities_;
  size_t clock_;
};

}  // namespace ridge::analysis
