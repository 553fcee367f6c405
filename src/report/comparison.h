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

/// Both holds something that each of the two runs has.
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

/// A Speedup is the time before over that after, with a 95% interval. Any part may be kAbsent.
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

/// Says how much longer something takes at this speed-up: "+4.2%".
inline std::string time_change_text(double speedup) {
  return with_sign(100 / speedup - 100, 1) + '%';
}

/// The basis says what the time of the run after is scaled to before the two are compared.
enum class Basis {
  /// It is not scaled, so more dispatches are more time.
  kRun,
  /// It is scaled to as many steps of the program's loop as the run before has.
  kStep,
  /// It is scaled to as many dispatches of each kernel as the run before has.
  kDispatch,
};
BOOST_DESCRIBE_ENUM(Basis, kRun, kStep, kDispatch)

/// A Timing sums up some dispatches of one run. Times are in nanoseconds.
struct Timing {
  /// So many have a time, apart from slow first dispatches.
  size_t dispatches = 0;
  double total = kAbsent;
  double median = kAbsent;
  /// This is the time of first dispatches that were far slower than all others of their shape.
  double warm_up = kAbsent;
};
RIDGE_DESCRIBE(Timing, (dispatches, "launches"), (total, "total_ns"), (median, "median_ns"),
               (warm_up, "warm_up_ns"));

BOOST_DEFINE_ENUM_CLASS(Outcome, kFaster, kSlower, kUnchanged, kInconclusive)

/// A TimeChange says how the total time of some dispatches changed.
struct TimeChange {
  Both<Timing> timing;
  /// A slow first dispatch counts here as no longer than the slowest of the others.
  Speedup speedup;
  /// This is the speed-up with such dispatches counted in full.
  double speedup_with_warm_up = kAbsent;
  /// No number of dispatches removes this part of the interval's reach. It is a logarithm.
  double least_reach = 0;
  Outcome outcome = Outcome::kInconclusive;
  /// This sentence says why the outcome is inconclusive.
  std::string doubt;
  /// About so many dispatches in each run would settle it. It is unset if more would not.
  std::optional<size_t> dispatches_needed;
};
RIDGE_DESCRIBE(TimeChange, (speedup, kInline), outcome, speedup_with_warm_up, (doubt, kOrNull),
               (dispatches_needed, "launches_needed"), timing);

/// A TotalChange compares the time of all dispatches of a kernel, of a GPU or of the whole run.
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
  /// This speed-up is left once that is allowed for, where it can be told.
  double speedup_at_equal_work = kAbsent;

  bool is_in_both() const { return dispatches.before > 0 && dispatches.after > 0; }
};
RIDGE_DESCRIBE(TotalChange, label, dispatches, (time, kInline), speedup_at_equal_work, less_work,
               minor);

/// A ClockChange says how much of a speed-up the GPU's clock can account for.
struct ClockChange {
  Both<double> mhz;
  /// So much is left of the speed-up if time follows the clock in full.
  double speedup_at_equal_clock = kAbsent;
};
RIDGE_DESCRIBE(ClockChange, mhz, speedup_at_equal_clock);

/// A MetricChange sets one metric of both runs side by side.
struct MetricChange {
  const QuantityInfo* quantity = nullptr;
  /// If a table shows the metric, this is its row: the first workload's, where that has one.
  const ReportRow* row = nullptr;
  Both<Measurement> measurement;
  /// These are after less before, and that in percent of before. They need both values.
  double difference = kAbsent;
  double percent = kAbsent;

  MetricLabel label() const;
};
RIDGE_DESCRIBE(MetricChange, (label, kInline), (measurement, kInline), difference, percent);

/// A RoofShare says how near a kernel came to each chip's roof for a memory level or kind of work.
struct RoofShare {
  std::string name;
  /// These are absent where a chip has no such roof, or the kernel no known rate under it.
  Both<const Roof*> roof;
  Both<double> percent{kAbsent, kAbsent};
};
RIDGE_DESCRIBE(RoofShare, name, roof, (percent, "percent_of_roof"));

struct TableChange {
  std::string id;
  std::string title;
  std::vector<MetricChange> rows;
};

/// A CostChange says what a line, or a kind of instruction, cost in each run.
struct CostChange {
  /// A line is absent from a run that does not have it.
  Both<const ListedLine*> line;
  std::optional<InstructionKind> kind;
  Both<double> cost;

  double gain() const { return cost.before - cost.after; }
};
RIDGE_DESCRIBE(CostChange, (line, "source"), kind, (cost, kInline));

/// Costs are parts of the mean dispatch's time, else cycles of one wave, else shares.
BOOST_DEFINE_ENUM_CLASS(CostUnit, kNs, kCycles, kPercent)

/// A SourceChange says where in a kernel's code time was gained and lost, the largest change first.
struct SourceChange {
  CostUnit unit = CostUnit::kNs;
  std::vector<CostChange> lines;
  std::vector<CostChange> kinds;
};
RIDGE_DESCRIBE(SourceChange, unit, lines, kinds);

/// A KernelSummary is what a comparison's JSON says of one shape of a kernel in one run.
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

/// A WorkloadSummary is what a comparison's JSON says of one run.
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

/// A KernelPair compares one shape of a kernel with its counterpart in the other run.
struct KernelPair {
  Both<const KernelReport*> kernel;
  /// This is its kernel's index in Comparison::kernels.
  size_t kernel_index = 0;
  /// This is the short name, or both if they differ, and any rank or GPU that it was grouped by.
  std::string label;
  /// The user paired the two, whatever their names.
  bool as_told = false;
  /// Its kernel also ran in other shapes.
  bool one_of_several_shapes = false;
  /// It takes too little of the time for a decision to rest on it.
  bool minor = false;
  /// These say how the two differ besides in time.
  Notes notes;

  TimeChange time;
  /// This is the work of all its dispatches after, over that before. It is 1 unless something shows
  /// otherwise.
  double work_ratio = 1;
  /// One dispatch does less work than it did, whatever their number.
  bool has_smaller_dispatches = false;
  /// It did less work after, or may have, so a shorter time is no speed-up.
  bool less_work = false;
  /// It is absent between chips, for a short kernel, and where a clock is unknown or impossible.
  std::optional<ClockChange> clock;
  /// These are the metrics that are watched, and those of them that moved, the furthest first.
  std::vector<MetricChange> watched;
  std::vector<MetricChange> moved;
  /// Between two chips, these say what each did, and which roofs either came nearest to.
  std::vector<MetricChange> work;
  std::vector<RoofShare> roofs;
  /// This needs a measured listing in both runs.
  std::optional<SourceChange> source;
  /// These are the tables that the user asked for.
  std::vector<TableChange> tables;

  /// Among thousands of shapes, the smallest are compared by their time alone.
  bool is_measured() const { return kernel.before->is_measured() && kernel.after->is_measured(); }
  double dispatch_ratio() const {
    return static_cast<double>(kernel.after->dispatches) /
           static_cast<double>(kernel.before->dispatches);
  }
  double speedup_at_equal_work() const { return time.speedup.value * work_ratio; }
  /// Gives the label, and the shape if that is needed to tell it from other pairs.
  std::string title() const {
    return one_of_several_shapes ? label + " (" + kernel.after->group + ")" : label;
  }
  std::string_view before() const { return kernel.before->name; }
  std::string_view after() const { return kernel.after->name; }
  Both<KernelSummary> summaries() const {
    return {KernelSummary::of(*kernel.before), KernelSummary::of(*kernel.after)};
  }
  std::vector<std::string_view> moved_keys() const;
  /// Gives the rows of all its tables.
  std::vector<MetricChange> metrics() const;
};
RIDGE_DESCRIBE(KernelPair, before, after, (time, kInline), work_ratio, speedup_at_equal_work,
               less_work, minor, (summaries, "kernels"), notes, clock, (moved_keys, "moved"),
               watched, work, roofs, source, metrics);

BOOST_DEFINE_ENUM_CLASS(ComparedRun, kBefore, kAfter)

/// An UnmatchedKernel is a shape of a kernel that has no counterpart in the other run.
struct UnmatchedKernel {
  const KernelReport* kernel = nullptr;
  /// This is its kernel's index in Comparison::kernels.
  size_t kernel_index = 0;
  bool is_before = false;
  /// Its kernel is in both runs, but this shape is not.
  bool shape_only = false;
  bool minor = false;

  KernelSummary summary() const { return KernelSummary::of(*kernel); }
  ComparedRun run() const { return is_before ? ComparedRun::kBefore : ComparedRun::kAfter; }
};
RIDGE_DESCRIBE(UnmatchedKernel, (summary, kInline), run, shape_only, minor);

/// Answers are ordered so that the greatest of several answers is the answer of all.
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

/// A FieldChange sets one field of both runs' system information side by side.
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
  /// In a comparison per step, the run after was taken to have so many times as many steps.
  double step_ratio = 1;
  /// These say how the runs differ in work or method, which must be known before any time is read.
  Notes notes;
  /// This sums all dispatches that pass the filters. It is absent if kernels were chosen.
  std::optional<TotalChange> whole_run;
  /// The filters leave out some dispatches.
  bool is_filtered = false;
  /// If both runs have the same several GPUs, this lists them, the most slowed first.
  std::vector<TotalChange> gpus;
  /// This lists each kernel over all its shapes, also if only one run has it.
  std::vector<TotalChange> kernels;
  /// Those that the user paired come first, and then the others by time.
  std::vector<KernelPair> pairs;
  std::vector<UnmatchedKernel> unmatched;
  /// This is empty unless the query asked for the system information.
  std::vector<FieldChange> system;
  /// This is absent if there was nothing to decide.
  std::optional<Decision> decision;

  /// If each run has a kernel that the other lacks, this gives a flag that would pair the two.
  std::optional<std::string> flag_for_renamed() const;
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
