#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/box.h"
#include "base/units.h"
#include "model/block_role.h"
#include "model/chart_layout.h"
#include "model/launch.h"
#include "model/note.h"
#include "model/vendor.h"
#include "report/counting.h"
#include "report/description/describe.h"
#include "report/measurement.h"
#include "report/pc_samples.h"
#include "report/program.h"
#include "report/resources.h"
#include "report/roofline.h"
#include "report/source.h"
#include "report/timeline.h"
#include "report/validation.h"
#include "report/verdict.h"

namespace ridge::inline report {

// A Report holds all that an analysis found, as plain values that every front end can show. Text in
// it may be hostile, since kernel names are the user's.

/// A quantity is something that is measured for each kernel: a metric, a peak or a raw counter.
struct QuantityInfo {
  /// A peak has no key.
  std::string key;
  std::string name;
  /// The unit includes any normalisation, as in "instructions/wave".
  std::string unit;
  Dimension dimension = Dimension::kOther;
  std::string about;
  std::string caveat;
  std::optional<int> channel;
  /// It needs these counters and facts, and the workload lacks them.
  std::vector<std::string> lacks;
  /// These facts of the device went into it.
  std::vector<std::pair<std::string, double>> facts;
};
RIDGE_DESCRIBE(QuantityInfo, (key, kPublic), (name, kPublic), (unit, kPublic), (about, kSentence),
               (caveat, kSentence), (lacks, kPublic), (facts, kPublic));

/// An InputValue is the mean of something that went into a quantity.
struct InputValue {
  std::string name;
  double value = 0;
  /// It was read from this pass.
  std::string source;
};
RIDGE_DESCRIBE(InputValue, (name, kPublic), value, (source, kSentence));

/// A MetricLabel is what JSON calls a quantity in one row of a table.
struct MetricLabel {
  std::string_view key;
  std::string_view id;
  std::string name;
  std::string_view unit;
  std::optional<int> channel;
};
RIDGE_DESCRIBE(MetricLabel, key, (id, kOrNull), name, unit, (channel, kIfPresent));

struct ReportRow {
  /// This reads like "12.1.3". A metric that was asked for by key and is in no table has none.
  std::string id;
  std::string name;
  /// These index WorkloadReport::quantities and KernelReport::measurements.
  size_t quantity = 0;
  std::optional<size_t> peak;

  MetricLabel label(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(ReportRow, (id, kPublic, kNotInJson), (name, kPublic, kNotInJson), (label, kInline));

struct ReportTable {
  std::string id;
  std::string title;
  /// The rows are then channel by channel, with the same metrics for each.
  bool per_channel = false;
  std::vector<ReportRow> rows;
};
RIDGE_DESCRIBE(ReportTable, (id, kPublic), (title, kPublic));

struct ReportBlock {
  std::string id;
  std::string alias;
  std::string title;
  /// This is false if only some of its rows were asked for.
  bool is_whole = false;
  std::vector<ReportTable> tables;
  BlockRole role = BlockRole::kMetrics;
};
RIDGE_DESCRIBE(ReportBlock, (id, kPublic), (alias, kPublic), (title, kPublic));

/// Durations sums up, in nanoseconds, the dispatches that have a time.
struct Durations {
  size_t dispatches = 0;
  double total = 0;
  double mean = 0;
  double median = 0;
  double min = 0;
  double max = 0;
};
RIDGE_DESCRIBE(Durations, total, median, min, max, mean, dispatches);

/// A GpuOfRank names one GPU of one process of a job.
struct GpuOfRank {
  /// This is unknown outside a job of several ranks.
  int64_t rank = kUnknown;
  int64_t gpu = 0;

  auto operator<=>(const GpuOfRank&) const = default;
  /// Gives "GPU 2", or "GPU 2 of rank 3".
  std::string label() const;
};

/// A shape is the dispatches of a kernel that have the same grid, workgroup and resources.
struct ShapeReport {
  Launch launch;
  size_t dispatches = 0;
  /// These are in the order of the dispatches, without those that have no time.
  std::vector<double> durations;
  /// If the query asked for it, this says where each of those ran. It indexes WorkloadReport::gpus.
  std::vector<uint32_t> gpus;
};

/// An Imbalance says how evenly a kernel's time is spread over the ranks, or GPUs, that ran it.
struct Imbalance {
  size_t members = 0;
  double least_ns = 0;
  double mean_ns = 0;
  double most_ns = 0;
  /// This is the most over the mean, so 1 is even.
  double ratio = 1;
  /// This reads like "rank 3" or "GPU 2 of rank 3".
  std::string slowest;
};
RIDGE_DESCRIBE(Imbalance, members, ratio, (least_ns, "min_ns"), mean_ns, (most_ns, "max_ns"),
               (slowest, kPublic));

/// Each is absent unless the kernel ran on several.
struct Imbalances {
  Box<Imbalance> ranks;
  Box<Imbalance> gpus;
};
RIDGE_DESCRIBE(Imbalances, ranks, gpus);

/// A Cell holds the numbers that one kernel has in one row.
struct Cell {
  const Measurement& measurement;
  double peak = kAbsent;
  double percent_of_peak = kAbsent;
};

/// A MetricReport is a cell with its label. It points into its workload.
struct MetricReport {
  const ReportRow* row = nullptr;
  std::span<const std::string> lacks;
  Measurement measurement;
  double peak = kAbsent;
  double percent_of_peak = kAbsent;

  const ReportRow& label() const { return *row; }
};
RIDGE_DESCRIBE(MetricReport, (label, kInline, kShared), (lacks, kIfPresent), (measurement, kInline),
               peak, percent_of_peak);

/// A KernelReport describes one entry: a kernel, or one group of its dispatches under --group-by.
/// There may be 100,000 of them, of which few are measured.
struct KernelReport {
  /// No other entry of the workload has it, and no filter changes it.
  std::string id;
  /// This is its kernel's place by total time in the whole workload, from 0. -k takes this.
  size_t index = 0;
  std::string name;
  std::string short_name;
  /// This says what its dispatches were grouped by, as in "GPU 2, grid 1024, workgroup 256".
  std::string group;
  std::optional<int64_t> dispatch_id;
  std::optional<int64_t> gpu;
  std::optional<int64_t> rank;
  /// Most of its time was launched from within this marker range. It may be empty.
  std::string marker;

  size_t dispatches = 0;
  std::optional<Durations> durations;
  /// This is a share of the time of all the workload's dispatches, whatever the filters.
  double percent_of_time = kAbsent;
  std::vector<ShapeReport> shapes;
  Box<Imbalance> rank_imbalance;
  Box<Imbalance> gpu_imbalance;

  /// There is one for each quantity, or none for a kernel that is only listed.
  std::vector<Measurement> measurements;
  /// If the query asked for them, these are the values that went into each measurement.
  std::vector<std::vector<InputValue>> inputs;
  Counting counting;
  Box<Verdict> verdict;
  /// This is set if the user gave a binary that has the kernel.
  Box<code::CompiledKernel> compiled;
  /// This is set if the query asked for the roofline.
  Box<RooflinePlace> roofline;
  /// These are doubts about this kernel's numbers alone.
  Notes notes;

  bool is_measured() const { return !measurements.empty(); }
  Cell cell(const ReportRow& row) const;
  /// Gives the short name and the group.
  std::string label() const;
  Imbalances imbalance() const { return {rank_imbalance, gpu_imbalance}; }
  /// Gives one for each row of the workload's tables that it lists, or none if it is not measured.
  std::vector<MetricReport> metrics(const WorkloadReport& workload) const;
};
RIDGE_DESCRIBE(KernelReport, name, short_name, (id, kPublic), index, (group, kOrNull), dispatch_id,
               gpu, rank, (marker, kOrNull), dispatches, (durations, "duration_ns"),
               percent_of_time, (counting, "counted"), imbalance, verdict, compiled, roofline,
               notes, metrics);

struct DispatchReport {
  int64_t id = 0;
  /// This indexes WorkloadReport::kernels.
  size_t kernel = 0;
  int64_t gpu = 0;
  std::optional<int64_t> rank;
  Launch launch;
  /// Both times are in nanoseconds.
  int64_t start = kUnknown;
  double duration = kAbsent;
};

struct DeviceReport {
  std::string arch;
  std::string model;
  std::optional<int64_t> compute_units;
  /// This is everything known of the GPU and the run, after repairs.
  std::vector<std::pair<std::string, std::string>> fields;
  Vendor vendor = {};
  Terms terms;
  ChartLayout chart;
};
RIDGE_DESCRIBE(DeviceReport, (arch, kPublic), (model, kPublic, kOrNull), compute_units,
               (fields, kSentence, kNotInJson));
RIDGE_DESCRIBE(ChartField, (label, kSentence), (metric, kPublic));
RIDGE_DESCRIBE(ChartPart, (title, kSentence), (block, kPublic));

struct WorkloadReport {
  std::string name;
  std::string path;
  DeviceReport device;
  size_t ranks = 1;
  /// These GPUs ran the dispatches which pass the filters, in the order of their first use.
  std::vector<GpuOfRank> gpus;
  /// These three are of the whole workload, whatever the filters.
  size_t dispatch_count = 0;
  size_t kernel_count = 0;
  double total_ns = kAbsent;
  /// This is false for a trace or PC samples alone.
  bool has_counters = false;
  /// Without counters nearly every metric is missing, so such a one is listed only if it was named.
  bool omits_missing = false;
  Notes notes;
  std::optional<TimelineReport> timeline;
  /// These are set if the query asked for verdicts or for operators, and there is something to say.
  std::optional<ProgramReport> program;
  std::optional<std::vector<OperatorReport>> operators;
  std::optional<PcSampleReport> pc_samples;
  /// If the query asked for them or for verdicts, these are the listings of the measured kernels.
  std::vector<KernelSource> sources;
  /// `ridge numerics` stored these with the workload.
  std::vector<Validation> validations;

  std::vector<QuantityInfo> quantities;
  std::vector<ReportBlock> blocks;
  /// These are empty unless the query asked for the roofline.
  Roofs roofs;
  /// The kernel with the most time comes first.
  std::vector<KernelReport> kernels;
  /// If the query asked, this measures all measured kernels as if they were one. Its rates and
  /// shares describe the run; its counts and launch properties describe nothing.
  std::optional<KernelReport> overall;
  /// These are the first that pass the filters, as many as the query asked for.
  std::vector<DispatchReport> dispatches;

  /// Gives the rows of all tables, in order.
  std::vector<const ReportRow*> rows() const;
  bool lists(const Measurement& measurement) const {
    return !omits_missing || measurement.has_value() || measurement.is_range();
  }
  /// Gives null if it has no listing, and of several the one in which the most was measured.
  const KernelSource* source_of(const KernelReport& kernel) const;
  /// Gives those of the GPU that computed for longest.
  std::optional<StepsReport> steps() const;
  const auto& system() const { return device.fields; }
};
RIDGE_DESCRIBE(WorkloadReport, name, path, device, system, ranks, notes, roofs, has_counters,
               (validations, "numerics"), timeline, steps, program, operators, pc_samples,
               (kernels, kStreamed));

/// Gives the command that collects what an undecided verdict, or a trace, lacks.
std::string collect_command(const WorkloadReport& workload, const Verdict& verdict);

struct Report {
  static constexpr int kSchema = kJsonSchema;

  /// This says what counts are divided by, as in "per_kernel".
  std::string normalization;
  std::vector<WorkloadReport> workloads;
};
RIDGE_DESCRIBE(Report, (kSchema, "schema"), normalization, workloads);

}  // namespace ridge::inline report
