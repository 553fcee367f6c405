#include "analysis/comparison/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison/decision.h"
#include "analysis/comparison/metric_changes.h"
#include "analysis/comparison/pairing.h"
#include "analysis/comparison/shape_pairing.h"
#include "analysis/comparison/speedup.h"
#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge {
namespace {

/// Leaves room for the second of two names.
constexpr size_t kMostFirstNameWidth = 24;
/// Work that grew within this share of the grid's growth came with it.
constexpr double kWorkTolerance = 0.1;
/// Grids are rounded up to whole workgroups, so batches add up only nearly to the same total.
constexpr double kBatchTolerance = 0.01;

bool is_same_chip(const DeviceReport& a, const DeviceReport& b) {
  return a.arch == b.arch && a.model == b.model && a.compute_units == b.compute_units;
}

bool is_near(double value, double target, double tolerance) {
  return std::abs(value / target - 1) < tolerance;
}

double growth_of(const MetricChange& change) {
  return change.measurement.after.value / change.measurement.before.value;
}

/// Whether some measure of a launch's work grew by this factor.
bool follows(double growth, std::span<const MetricChange> work) {
  return std::ranges::any_of(work, [&](const MetricChange& one) {
    return is_near(growth_of(one), growth, kWorkTolerance);
  });
}

std::string label_of(const KernelPair& pair) {
  const auto [before, after] = pair.kernel;
  std::string label = after->short_name;
  if (before->short_name != label && (pair.as_told || before->name != after->name)) {
    label = elide(printable(before->short_name), kMostFirstNameWidth) + " → " + label;
  }
  if (after->rank) label += fmt::format(", rank {}", *after->rank);
  if (after->gpu) label += fmt::format(", GPU {}", *after->gpu);
  if (after->dispatch_id) label += fmt::format(", dispatch {}", *after->dispatch_id);
  return label;
}

double grid_growth(const KernelPair& pair) {
  return static_cast<double>(launch_of(*pair.kernel.after).grid) /
         static_cast<double>(launch_of(*pair.kernel.before).grid);
}

/// How many launches before make one launch after, where the same work-items came in launches of
/// another size. Else 1.
double batch_of(const KernelPair& pair, std::span<const MetricChange> work) {
  const double grid = grid_growth(pair);
  const double fewer = static_cast<double>(pair.kernel.before->dispatches) /
                       static_cast<double>(pair.kernel.after->dispatches);
  if (is_near(grid, 1, 2 * kWorkTolerance) || !is_near(fewer, grid, kBatchTolerance)) return 1;
  // A benchmark that runs for a fixed time also launches a faster, coarser kernel more often.
  const auto was_counted = [](const MetricChange& one) { return growth_of(one) > 0; };
  const bool is_refuted = std::ranges::any_of(work, was_counted) && !follows(grid, work);
  return is_refuted ? 1 : fewer;
}

void note_launch_count(KernelPair& pair, double batch) {
  const auto [before, after] = pair.kernel;
  if (before->dispatches == after->dispatches) return;
  const std::string counts = fmt::format("Launched {} before and {} after",
                                         count_of(before->dispatches, "time"), after->dispatches);
  if (batch == 1) {
    pair.notes.push_back({"launches_differ", counts + "; the speed-up is that of one launch."});
    return;
  }
  pair.notes.push_back(
      {"launches_regrouped",
       fmt::format("{}, with as many work-items in all; the speed-up is that of all its launches. "
                   "That of one launch is {}x.",
                   counts, brief(pair.time.speedup.value / batch))});
}

void note_launch(KernelPair& pair, bool same_chip) {
  std::vector<std::string> changes;
  for (const LaunchProperty& property : kLaunchProperties) {
    const int64_t before = launch_of(*pair.kernel.before).*property.member;
    const int64_t after = launch_of(*pair.kernel.after).*property.member;
    // Another chip has other registers, whatever was done to the kernel.
    const bool is_comparable =
        same_chip || property.member == &Launch::grid || property.member == &Launch::workgroup;
    if (is_comparable && before != after && before != kUnknown && after != kUnknown) {
      changes.push_back(fmt::format("{} {} → {}", property.name, before, after));
    }
  }
  if (changes.empty()) return;
  pair.notes.push_back({"launch_changed", fmt::format("Launch changed: {}.", join(changes, ", "))});
}

void note_differences(KernelPair& pair, bool same_chip, double batch) {
  const auto [before, after] = pair.kernel;
  if (!pair.as_told && before->name != after->name) {
    pair.notes.push_back({"name_differs", fmt::format("Paired though the names differ: {} and {}.",
                                                      before->name, after->name)});
  }
  note_launch(pair, same_chip);
  note_launch_count(pair, batch);
  std::vector<std::string> warm_ups;
  const auto add_warm_up = [&](const Timing& timing, std::string_view run) {
    if (!std::isnan(timing.warm_up)) {
      warm_ups.push_back(fmt::format("{} {}", brief_duration(timing.warm_up), run));
    }
  };
  add_warm_up(pair.time.timing.before, "before");
  add_warm_up(pair.time.timing.after, "after");
  if (!warm_ups.empty()) {
    pair.notes.push_back({"warm_up", fmt::format("A slow first launch is left out of the times, "
                                                 "though not of the metrics: {}.",
                                                 join(warm_ups, ", "))});
  }
}

/// Two chips are often given problems of different sizes, and then their times say little.
void note_work(KernelPair& pair) {
  const double grid = grid_growth(pair);
  if (is_near(grid, 1, 2 * kWorkTolerance) || !follows(grid, pair.work)) return;
  pair.notes.push_back(
      {"work_differs", fmt::format("Its grid and its work are both {} times what they were, so "
                                   "judge by the roofs. For equal work, the speed-up would be {}x.",
                                   brief(grid), brief(grid * pair.time.speedup.value))});
}

std::vector<FieldChange> system_side_by_side(const DeviceReport& before,
                                             const DeviceReport& after) {
  std::vector<FieldChange> fields;
  for (const auto& [name, value] : before.fields) fields.push_back({name, {value, ""}});
  for (const auto& [name, value] : after.fields) {
    auto field = std::ranges::find(fields, name, &FieldChange::name);
    if (field == fields.end()) field = fields.insert(field, {name});
    field->value.after = value;
  }
  return fields;
}

}  // namespace

Comparison compare(const WorkloadReport& before, const WorkloadReport& after,
                   const ComparisonRequest& request) {
  Comparison comparison{.workload = {&before, &after},
                        .same_chip = is_same_chip(before.device, after.device),
                        .tolerance_percent = request.tolerance_percent};
  pair_kernels(request, comparison);
  const MetricChanges metrics(comparison, request);
  for (KernelPair& pair : comparison.pairs) {
    pair.label = label_of(pair);
    const double batch = batch_of(pair, metrics.work_of(pair));
    pair.time = compare_times(pair.kernel.before->shapes.front().durations,
                              pair.kernel.after->shapes.front().durations,
                              request.tolerance_percent, request.run_noise_percent, batch);
    note_differences(pair, comparison.same_chip, batch);
    metrics.fill(pair);
    if (batch == 1 && !std::isnan(pair.time.speedup.value)) note_work(pair);
  }
  if (contains(before.blocks, "sysinfo", &ReportBlock::alias)) {
    comparison.system = system_side_by_side(before.device, after.device);
  }
  comparison.decision = decide(comparison, request);
  return comparison;
}

}  // namespace ridge
