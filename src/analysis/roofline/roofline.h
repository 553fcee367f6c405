#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/metrics/quantities.h"
#include "catalog/chip.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// A RooflineAnalysis places kernels under the roofs of data/roofline.yaml.
class RooflineAnalysis {
 public:
  /// Throws a UsageError if the query names a type or a level that the chip lacks.
  RooflineAnalysis(const Chip& chip, const MetricChoice& choice, Quantities& quantities);

  /// Roofs are the same for every kernel of a report. This settles which levels there are, so it
  /// comes before any kernel is placed.
  Roofs roofs(const WorkloadReport& report);
  void place(const Roofs& roofs, KernelReport& kernel) const;

 private:
  /// A Line is a memory level or a kind of arithmetic, as indexes of quantities.
  struct Line {
    std::string name;
    size_t amount = 0;
    size_t rate = 0;
    size_t roof = 0;
    std::optional<size_t> peak;
    std::optional<size_t> utilization;
    bool is_half_counted = false;
    /// Every kernel does some of this work for its addresses and loops.
    bool is_incidental = false;
  };

  static std::vector<Line> choose(const Chip& chip, const std::vector<RoofDefinition>& definitions,
                                  const std::vector<std::string>& wanted, Quantities& quantities);
  WorkRate place_work(size_t work, const Roofs& roofs, const KernelReport& kernel) const;
  std::string remark(const Roofs& roofs, const RooflinePlace& place,
                     const KernelReport& kernel) const;

  std::vector<Line> levels_;
  std::vector<Line> work_;
  bool all_work_;
};

}  // namespace ridge::analysis
