#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/column.h"
#include "report/description/describe.h"

namespace ridge::inline report {

/// A roofline sets a kernel's rates against roofs. A Roof is the most that a memory level or a kind
/// of arithmetic can deliver.
struct Roof {
  /// This reads like "HBM" or "Matrix FP8 FNUZ".
  std::string name;
  /// This is "GB/s", "GFLOP/s" or "GOP/s".
  std::string unit;
  /// This is the measured rate if there is one, else the data sheet's, else kAbsent.
  double value = kAbsent;
  bool measured = false;
  double data_sheet = kAbsent;
  /// This is the key of its metric, which unlike its name is the same on every chip.
  std::string key;
};
RIDGE_DESCRIBE(Roof, (name, kPublic), (unit, kPublic), value, measured, data_sheet);

struct Roofs {
  /// The levels go from the slowest to the fastest.
  std::vector<Roof> levels;
  std::vector<Roof> work;
};
RIDGE_DESCRIBE(Roofs, levels, work);

/// A LevelTraffic says what a kernel moved through one memory level. Unknown numbers are kAbsent.
struct LevelTraffic {
  /// This indexes Roofs::levels.
  size_t level = 0;
  double bandwidth = kAbsent;
  double percent_of_roof = kAbsent;

  std::string_view name(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(LevelTraffic, (name, "level"), bandwidth, percent_of_roof);

/// A RooflinePoint sets a kernel's work of one kind against the bytes of one level.
struct RooflinePoint {
  size_t level = 0;
  /// The intensity is in operations per byte.
  double intensity = kAbsent;
  /// These are the lower of the two roofs at this intensity, and the rate's share of it.
  double attainable = kAbsent;
  double percent_of_attainable = kAbsent;
};

/// A WorkRate is a kernel's work of one kind. Kinds are never summed, as each has its own roof.
struct WorkRate {
  /// This indexes Roofs::work.
  size_t work = 0;
  double rate = 0;
  double percent_of_roof = kAbsent;
  /// This is higher where the counters may see only half of the work.
  double most_percent_of_roof = kAbsent;
  /// The unit that does this work is busy for this share of the time, with any work.
  double utilization = kAbsent;
  /// There is a point for each level that it moved bytes through.
  std::vector<RooflinePoint> points;

  std::string_view type(const WorkloadReport& workload) const;
  /// Gives the intensity of each point, by the name of its level.
  std::vector<std::pair<std::string_view, double>> intensity(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(WorkRate, type, rate, percent_of_roof, most_percent_of_roof, utilization, intensity);

struct RooflinePlace {
  /// This has each level whose traffic is known.
  std::vector<LevelTraffic> traffic;
  /// This has each kind that it did any of. The first is the one to plot where only one can be.
  std::vector<WorkRate> work;
  /// These sentences say why points that one would look for are absent.
  std::string remark;
};
RIDGE_DESCRIBE(RooflinePlace, traffic, work, (remark, kSentence, kOrNull));

}  // namespace ridge::inline report
