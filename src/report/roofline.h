#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/column.h"
#include "report/description/describe.h"

namespace ridge::inline report {

/// The most that a memory level or a kind of arithmetic can deliver.
struct Roof {
  /// "HBM", "Matrix FP8 FNUZ".
  std::string name;
  /// "GB/s", "GFLOP/s" or "GOP/s".
  std::string unit;
  /// The measured rate if there is one, else the data sheet's, else kAbsent.
  double value = kAbsent;
  bool measured = false;
  double data_sheet = kAbsent;
};
RIDGE_DESCRIBE(Roof, (name, kPublic), (unit, kPublic), value, measured, data_sheet);

struct Roofs {
  /// From the slowest to the fastest.
  std::vector<Roof> levels;
  std::vector<Roof> work;
};
RIDGE_DESCRIBE(Roofs, levels, work);

/// What a kernel moved through one memory level. Numbers that are not known are kAbsent.
struct LevelTraffic {
  /// Indexes Roofs::levels.
  size_t level = 0;
  double bandwidth = kAbsent;
  double percent_of_roof = kAbsent;

  std::string_view name(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(LevelTraffic, (name, "level"), bandwidth, percent_of_roof);

/// A kernel's work of one kind against the bytes of one level.
struct RooflinePoint {
  size_t level = 0;
  /// Operations per byte.
  double intensity = kAbsent;
  /// The lower of the two roofs at this intensity, and the rate's share of it.
  double attainable = kAbsent;
  double percent_of_attainable = kAbsent;
};

/// A kernel's work of one kind. Kinds are never summed, because each has its own roof.
struct WorkRate {
  /// Indexes Roofs::work.
  size_t work = 0;
  double rate = 0;
  double percent_of_roof = kAbsent;
  /// More than that where the counters may see only half of the work.
  double most_percent_of_roof = kAbsent;
  /// The busy share of the unit that does this work, whatever else it is busy with.
  double utilization = kAbsent;
  /// For each level that it moved bytes through.
  std::vector<RooflinePoint> points;

  std::string_view type(const WorkloadReport& workload) const;
  /// The intensity of each point, by the name of its level.
  std::vector<std::pair<std::string_view, double>> intensity(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(WorkRate, type, rate, percent_of_roof, most_percent_of_roof, utilization, intensity);

struct RooflinePlace {
  /// For each level whose traffic is known.
  std::vector<LevelTraffic> traffic;
  /// For each kind that it did any of. The first is the one to plot where only one can be.
  std::vector<WorkRate> work;
  /// Why points that one would look for are absent. Whole sentences, or empty.
  std::string remark;
};
RIDGE_DESCRIBE(RooflinePlace, traffic, work, (remark, kSentence, kOrNull));

}  // namespace ridge::inline report
