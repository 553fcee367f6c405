#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/measurement.h"

namespace ridge {

/// How near one part of the GPU came to all that it can do.
struct UnitLoad {
  std::string name;
  std::string label;
  /// Corrected for collection overhead, unlike the tables.
  double percent = kAbsent;
  Missing missing = Missing::kNo;
  /// "547 GB/s of 6.14 TB/s", or empty.
  std::string detail;
};

/// Something worth changing.
struct Finding {
  std::string rule;
  std::string evidence;
  std::string remedy;
  /// Upper bounds at the same clock, for the kernel and for all kernels' time. kAbsent where no
  /// sound one exists.
  double max_speedup = kAbsent;
  double max_run_speedup = kAbsent;
  /// How to see that it worked: "lds.conflict_share falls from 84%".
  std::string check;
};

struct Verdict {
  /// "memory", "cache", "lds", "matrix", "vector", "latency", "underfilled", "too_short" or
  /// "undecided".
  std::string limit;
  /// "high", "medium" or "low".
  std::string confidence;
  /// "Limited by LDS bank conflicts".
  std::string title;
  /// For a list: "LDS, 61%".
  std::string summary;
  std::string evidence;
  /// Why the confidence is not high.
  std::vector<std::string> doubts;

  /// The busiest first.
  std::vector<UnitLoad> units;
  /// By label: "Waves", "Launch".
  std::vector<std::pair<std::string, std::string>> facts;
  /// The most promising first.
  std::vector<Finding> findings;
  /// If no limit could be named for want of counters: the keys of the metrics that need them.
  std::vector<std::string> to_collect;

  bool names_a_limit() const { return limit != "too_short" && limit != "undecided"; }
};

}  // namespace ridge
