#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/description/describe.h"
#include "report/measurement.h"

namespace ridge::inline report {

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
RIDGE_DESCRIBE(UnitLoad, (name, kPublic), (label, kPublic), percent, (missing, kOrNull),
               (detail, kSentence));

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
RIDGE_DESCRIBE(Finding, (rule, kPublic), max_speedup, max_run_speedup, (evidence, kSentence),
               (remedy, kSentence), (check, kSentence, kOrNull));

BOOST_DEFINE_ENUM_CLASS(Limit, kMemory, kCache, kLds, kMatrix, kVector, kLatency, kUnderfilled,
                        kTooShort, kUndecided)

/// Ordered so that the least of several confidences is that of all.
BOOST_DEFINE_ENUM_CLASS(Confidence, kLow, kMedium, kHigh)

/// What limits a kernel, and what to do about it.
struct Verdict {
  Limit limit = Limit::kUndecided;
  Confidence confidence = Confidence::kLow;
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

  bool names_a_limit() const { return limit != Limit::kTooShort && limit != Limit::kUndecided; }
  std::vector<std::pair<std::string_view, double>> unit_percents() const;
  /// The command that collects `to_collect`, or empty if nothing is lacking.
  std::string collect(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(Verdict, limit, confidence, (title, kSentence), (summary, kSentence, kNotInJson),
               (evidence, kSentence), (doubts, kSentence), (unit_percents, "units"),
               (facts, kSentence), findings, (to_collect, kPublic, kNotInJson), (collect, kOrNull));

}  // namespace ridge::inline report
