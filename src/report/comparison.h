#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

namespace ridge {

// Whether a change helped, ready to draw. It points into the two reports that it was made from,
// which must outlive it.

/// Something that each of the two runs has.
template <class T>
struct Both {
  T before{};
  T after{};
};

/// Time before over time after, with its 95% confidence interval. Any of them may be kAbsent.
struct Speedup {
  double value = kAbsent;
  double low = kAbsent;
  double high = kAbsent;

  bool has_interval() const { return !std::isnan(low); }
};

/// The launches of one run that a speed-up rests on. Times are in nanoseconds.
struct Timing {
  size_t launches = 0;
  double median = kAbsent;
  /// The time of a first launch that was left out for being far slower than all others.
  double warm_up = kAbsent;
};

enum class Outcome { kFaster, kSlower, kUnchanged, kInconclusive };

constexpr std::string_view to_string(Outcome outcome) {
  switch (outcome) {
    case Outcome::kFaster:
      return "faster";
    case Outcome::kSlower:
      return "slower";
    case Outcome::kUnchanged:
      return "unchanged";
    case Outcome::kInconclusive:
      break;
  }
  return "inconclusive";
}

struct TimeChange {
  Both<Timing> timing;
  /// Of the median launch.
  Speedup speedup;
  /// Of the slowest quarter or tenth of the launches, whichever changed less like the median.
  Speedup slow_launches;
  /// The part of each interval's reach, as a logarithm, that no number of launches removes.
  double least_reach = 0;
  Outcome outcome = Outcome::kInconclusive;
  /// Why it is inconclusive, as a sentence.
  std::string doubt;
  /// About how many launches in each run would settle it, if more would.
  std::optional<size_t> launches_needed;
};

/// How much of a speed-up the GPU's clock can account for.
struct ClockChange {
  Both<double> mhz;
  /// What is left of the speed-up if time follows the clock in full.
  double speedup_at_equal_clock = kAbsent;
};

/// One metric in both runs.
struct MetricChange {
  const QuantityInfo* quantity = nullptr;
  /// The row that names it, if it is shown as one: the first workload's, where that has it.
  const ReportRow* row = nullptr;
  Both<Measurement> measurement;
  /// After less before, and that in percent of before. Absent unless both values are known.
  double difference = kAbsent;
  double percent = kAbsent;
};

/// How near a kernel came to the roof that each chip has for one memory level or kind of work.
struct RoofShare {
  std::string name;
  /// Null, and absent, where a chip has no such roof or the kernel no known rate under it.
  Both<const Roof*> roof;
  Both<double> percent{kAbsent, kAbsent};
};

struct TableChange {
  std::string id;
  std::string title;
  std::vector<MetricChange> rows;
};

/// One launch shape of a kernel, and its counterpart in the other run.
struct KernelPair {
  Both<const KernelReport*> kernel;
  /// The short name, or both if they differ, and any rank or GPU that it was grouped by.
  std::string label;
  /// Paired by the user, not by name.
  bool as_told = false;
  /// Its kernel also ran in other shapes.
  bool one_of_several_shapes = false;
  /// It takes too little of the time for a decision to rest on it.
  bool minor = false;
  /// How the two differ besides in time: "launch_changed", "name_differs", "warm_up".
  Notes notes;

  TimeChange time;
  /// Absent between chips, for a short kernel, and where a clock is unknown or impossible.
  std::optional<ClockChange> clock;
  /// All that are watched, and those of them that moved, the furthest first.
  std::vector<MetricChange> watched;
  std::vector<MetricChange> moved;
  /// Between chips: what each did, and the roofs that either came nearest to.
  std::vector<MetricChange> work;
  std::vector<RoofShare> roofs;
  /// Those that were asked for.
  std::vector<TableChange> tables;

  /// The label, and the shape if that is needed to tell it from other pairs.
  std::string title() const {
    return one_of_several_shapes ? label + " (" + kernel.after->group + ")" : label;
  }
};

/// A launch shape of a kernel with no counterpart in the other run.
struct UnmatchedKernel {
  const KernelReport* kernel = nullptr;
  bool is_before = false;
  /// Its kernel is in both runs, but this shape is not.
  bool shape_only = false;
  bool minor = false;
};

/// Ordered so that the greatest of several answers is the answer of all.
enum class Answer { kAccept, kInconclusive, kReject };

constexpr std::string_view to_string(Answer answer) {
  switch (answer) {
    case Answer::kAccept:
      return "accept";
    case Answer::kReject:
      return "reject";
    case Answer::kInconclusive:
      break;
  }
  return "inconclusive";
}

/// What came of one thing that the user asked for.
struct Ruling {
  /// "check", "expect" or "gate"; "pairing" for what could not be ruled on.
  std::string kind;
  Answer answer = Answer::kInconclusive;
  std::string message;
};

struct Decision {
  Answer answer = Answer::kInconclusive;
  std::vector<Ruling> rulings;
};

/// A field of the system information.
struct FieldChange {
  std::string name;
  Both<std::string> value;
};

struct Comparison {
  Both<const WorkloadReport*> workload;
  bool same_chip = true;
  double tolerance_percent = 0;
  /// Those paired by the user, and then the others by time.
  std::vector<KernelPair> pairs;
  std::vector<UnmatchedKernel> unmatched;
  /// If its block was asked for.
  std::vector<FieldChange> system;
  /// If there was anything to decide.
  std::optional<Decision> decision;
};

}  // namespace ridge
