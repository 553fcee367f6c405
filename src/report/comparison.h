#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/number_text.h"
#include "report/report.h"

namespace ridge::inline report {

// These values say whether a change helped. Their pointers lead into the two reports that a
// Comparison holds.

/// Something that each of the two runs has.
template <class T>
struct Both {
  T before{};
  T after{};
};

/// It has no name in the schema, since it has one shape for each T.
template <class T>
std::string_view describe(Tag<Both<T>>, const auto& visit) {
  visit("before", &Both<T>::before, kOrNull);
  visit("after", &Both<T>::after, kOrNull);
  return {};
}

using WorkloadPair = Both<std::shared_ptr<const WorkloadReport>>;

/// Time before over time after, with its 95% confidence interval. Any of them may be kAbsent.
struct Speedup {
  double value = kAbsent;
  double low = kAbsent;
  double high = kAbsent;

  bool has_interval() const { return !std::isnan(low); }
  std::optional<std::array<double, 2>> interval() const {
    return has_interval() ? std::optional(std::array{low, high}) : std::nullopt;
  }
};
RIDGE_DESCRIBE(Speedup, (value, "speedup"), (interval, kFinite));

/// How much longer something takes at this speed-up: "+4.2%".
inline std::string time_change_text(double speedup) {
  return with_sign(100 / speedup - 100, 1) + '%';
}

/// What the time of the run after is scaled to before the two are compared.
enum class Basis {
  /// Nothing: more launches are more time.
  kRun,
  /// As many steps of the program's loop as the run before has.
  kStep,
  /// As many launches of each kernel as the run before has.
  kLaunch,
};
BOOST_DESCRIBE_ENUM(Basis, kRun, kStep, kLaunch)

/// Some launches of one run. Times are in nanoseconds.
struct Timing {
  /// How many have a time, apart from slow first launches.
  size_t launches = 0;
  double total = kAbsent;
  double median = kAbsent;
  /// The time of first launches that were far slower than all others of their shape.
  double warm_up = kAbsent;
};
RIDGE_DESCRIBE(Timing, launches, (total, "total_ns"), (median, "median_ns"),
               (warm_up, "warm_up_ns"));

BOOST_DEFINE_ENUM_CLASS(Outcome, kFaster, kSlower, kUnchanged, kInconclusive)

/// How the total time of some launches changed.
struct TimeChange {
  Both<Timing> timing;
  /// A slow first launch counts here as no longer than the slowest of the others.
  Speedup speedup;
  /// The speed-up with such launches counted in full.
  double speedup_with_warm_up = kAbsent;
  /// The part of each interval's reach, as a logarithm, that no number of launches removes.
  double least_reach = 0;
  Outcome outcome = Outcome::kInconclusive;
  /// Why it is inconclusive, as a sentence.
  std::string doubt;
  /// About how many launches in each run would settle it, if more would.
  std::optional<size_t> launches_needed;
};
RIDGE_DESCRIBE(TimeChange, (speedup, kInline), outcome, speedup_with_warm_up, (doubt, kOrNull),
               launches_needed, timing);

/// The time of all launches of a kernel, of a GPU or of the whole run.
struct TotalChange {
  std::string label;
  Both<size_t> dispatches;
  TimeChange time;
  /// The user named it with -k or --pair.
  bool chosen = false;
  /// It takes too little of the time for a decision to rest on it.
  bool minor = false;
  /// It did less work after, or may have, so a shorter time is no speed-up.
  bool less_work = false;
  /// The speed-up that is left once that is allowed for, where it can be told.
  double speedup_at_equal_work = kAbsent;

  bool is_in_both() const { return dispatches.before > 0 && dispatches.after > 0; }
};
RIDGE_DESCRIBE(TotalChange, label, dispatches, (time, kInline), speedup_at_equal_work, less_work,
               minor);

/// How much of a speed-up the GPU's clock can account for.
struct ClockChange {
  Both<double> mhz;
  /// What is left of the speed-up if time follows the clock in full.
  double speedup_at_equal_clock = kAbsent;
};
RIDGE_DESCRIBE(ClockChange, mhz, speedup_at_equal_clock);

/// One metric in both runs.
struct MetricChange {
  const QuantityInfo* quantity = nullptr;
  /// The row that names it, if it is shown as one: the first workload's, where that has it.
  const ReportRow* row = nullptr;
  Both<Measurement> measurement;
  /// After less before, and that in percent of before. Absent unless both values are known.
  double difference = kAbsent;
  double percent = kAbsent;

  MetricLabel label() const;
};
RIDGE_DESCRIBE(MetricChange, (label, kInline), (measurement, kInline), difference, percent);

/// How near a kernel came to the roof that each chip has for one memory level or kind of work.
struct RoofShare {
  std::string name;
  /// Null, and absent, where a chip has no such roof or the kernel no known rate under it.
  Both<const Roof*> roof;
  Both<double> percent{kAbsent, kAbsent};
};
RIDGE_DESCRIBE(RoofShare, name, roof, (percent, "percent_of_roof"));

struct TableChange {
  std::string id;
  std::string title;
  std::vector<MetricChange> rows;
};

/// What a comparison's JSON says of a launch shape of a kernel in one run.
struct KernelSummary {
  std::string_view name;
  std::string_view short_name;
  std::string_view group;
  Launch launch;
  size_t dispatches = 0;
  double percent_of_time = kAbsent;
  std::optional<Limit> limit;
  std::span<const Note> notes;

  static KernelSummary of(const KernelReport& kernel);
};
RIDGE_DESCRIBE(KernelSummary, name, short_name, group, launch, dispatches, percent_of_time, limit,
               notes);

/// What a comparison's JSON says of one run.
struct WorkloadSummary {
  std::string_view name;
  std::string_view path;
  std::string_view arch;
  std::string_view model;
  double total_ns = kAbsent;
  std::span<const Note> notes;

  static WorkloadSummary of(const WorkloadReport& workload);
};
RIDGE_DESCRIBE(WorkloadSummary, name, path, arch, (model, kOrNull), total_ns, notes);

/// One launch shape of a kernel, and its counterpart in the other run.
struct KernelPair {
  Both<const KernelReport*> kernel;
  /// Its kernel, as an index of Comparison::kernels.
  size_t kernel_index = 0;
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
  /// The work of all its launches after, over that before. It is 1 unless something shows
  /// otherwise.
  double work_ratio = 1;
  /// One launch does less work than it did, whatever their number.
  bool has_smaller_launches = false;
  /// As in TotalChange.
  bool less_work = false;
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

  double launch_ratio() const {
    return static_cast<double>(kernel.after->dispatches) /
           static_cast<double>(kernel.before->dispatches);
  }
  double speedup_at_equal_work() const { return time.speedup.value * work_ratio; }
  /// The label, and the shape if that is needed to tell it from other pairs.
  std::string title() const {
    return one_of_several_shapes ? label + " (" + kernel.after->group + ")" : label;
  }
  std::string_view before() const { return kernel.before->name; }
  std::string_view after() const { return kernel.after->name; }
  Both<KernelSummary> summaries() const {
    return {KernelSummary::of(*kernel.before), KernelSummary::of(*kernel.after)};
  }
  std::vector<std::string_view> moved_keys() const;
  /// The rows of all its tables.
  std::vector<MetricChange> metrics() const;
};
RIDGE_DESCRIBE(KernelPair, before, after, (time, kInline), work_ratio, speedup_at_equal_work,
               less_work, minor, (summaries, "kernels"), notes, clock, (moved_keys, "moved"),
               watched, work, roofs, metrics);

BOOST_DEFINE_ENUM_CLASS(ComparedRun, kBefore, kAfter)

/// A launch shape of a kernel with no counterpart in the other run.
struct UnmatchedKernel {
  const KernelReport* kernel = nullptr;
  /// Its kernel, as an index of Comparison::kernels.
  size_t kernel_index = 0;
  bool is_before = false;
  /// Its kernel is in both runs, but this shape is not.
  bool shape_only = false;
  bool minor = false;

  KernelSummary summary() const { return KernelSummary::of(*kernel); }
  ComparedRun run() const { return is_before ? ComparedRun::kBefore : ComparedRun::kAfter; }
};
RIDGE_DESCRIBE(UnmatchedKernel, (summary, kInline), run, shape_only, minor);

/// Ordered so that the greatest of several answers is the answer of all.
BOOST_DEFINE_ENUM_CLASS(Answer, kAccept, kInconclusive, kReject)

/// The first four are tests that the user asked for. The others stand in the way of a decision.
BOOST_DEFINE_ENUM_CLASS(ReasonKind, kCheck, kExpect, kGate, kNumerics, kPairing, kWork, kSteps,
                        kData)

/// A Reason is one of the results on which a decision rests.
struct Reason {
  ReasonKind kind = ReasonKind::kData;
  Answer answer = Answer::kInconclusive;
  std::string message;
};
RIDGE_DESCRIBE(Reason, kind, answer, message);

struct Decision {
  Answer answer = Answer::kInconclusive;
  std::vector<Reason> reasons;
};

/// A field of the system information.
struct FieldChange {
  std::string name;
  Both<std::string> value;
};

struct Comparison {
  static constexpr int kSchema = kJsonSchema;

  WorkloadPair workload;
  bool same_chip = true;
  double tolerance_percent = 0;
  Basis basis = Basis::kRun;
  /// Per step: how many times as many steps the run after was taken to have.
  double step_ratio = 1;
  /// What must be known before any time is read: that the two runs did different work.
  Notes notes;
  /// All launches that pass the filters. Absent if kernels were chosen.
  std::optional<TotalChange> whole_run;
  /// The filters leave out some launches.
  bool is_filtered = false;
  /// Each GPU of each rank, the most slowed first, if both runs have the same several.
  std::vector<TotalChange> gpus;
  /// Each kernel over all its shapes, also if only one run has it.
  std::vector<TotalChange> kernels;
  /// Those paired by the user, and then the others by time.
  std::vector<KernelPair> pairs;
  std::vector<UnmatchedKernel> unmatched;
  /// If its block was asked for.
  std::vector<FieldChange> system;
  /// If there was anything to decide.
  std::optional<Decision> decision;

  std::optional<Answer> answer() const {
    return decision ? std::optional(decision->answer) : std::nullopt;
  }
  std::span<const Reason> reasons() const {
    return decision ? decision->reasons : std::span<const Reason>();
  }
  Both<WorkloadSummary> summaries() const {
    return {WorkloadSummary::of(*workload.before), WorkloadSummary::of(*workload.after)};
  }
};
RIDGE_DESCRIBE(Comparison, (kSchema, "schema"), (answer, "decision"), (reasons, "rulings"),
               tolerance_percent, (basis, "per"), (is_filtered, "filtered"), step_ratio, notes,
               (summaries, "workloads"), whole_run, gpus, kernels, (pairs, kStreamed), unmatched);

}  // namespace ridge::inline report
