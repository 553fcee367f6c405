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
#include "base/text.h"

namespace ridge {
namespace {

/// Leaves room for the second of two names.
constexpr size_t kMostFirstNameWidth = 24;
/// Work that grew within this share of the grid's growth came with it.
constexpr double kWorkTolerance = 0.1;

bool is_same_chip(const DeviceReport& a, const DeviceReport& b) {
  return a.arch == b.arch && a.model == b.model && a.compute_units == b.compute_units;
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

void note_differences(KernelPair& pair, bool same_chip) {
  const auto [before, after] = pair.kernel;
  if (!pair.as_told && before->name != after->name) {
    pair.notes.push_back({"name_differs", fmt::format("Paired though the names differ: {} and {}.",
                                                      before->name, after->name)});
  }
  note_launch(pair, same_chip);
  if (before->dispatches != after->dispatches) {
    pair.notes.push_back(
        {"launches_differ",
         fmt::format("Launched {} before and {} after; the speed-up is that of one launch.",
                     count_of(before->dispatches, "time"), after->dispatches)});
  }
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
  const double grid = static_cast<double>(launch_of(*pair.kernel.after).grid) /
                      static_cast<double>(launch_of(*pair.kernel.before).grid);
  const auto follows_grid = [&](const MetricChange& work) {
    const double growth = work.measurement.after.value / work.measurement.before.value;
    return std::abs(growth / grid - 1) < kWorkTolerance;
  };
  if (std::abs(grid - 1) < 2 * kWorkTolerance || std::ranges::none_of(pair.work, follows_grid))
    return;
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
    pair.time = compare_times(pair.kernel.before->shapes.front().durations,
                              pair.kernel.after->shapes.front().durations,
                              request.tolerance_percent, request.run_noise_percent);
    note_differences(pair, comparison.same_chip);
    metrics.fill(pair);
    if (!std::isnan(pair.time.speedup.value)) note_work(pair);
  }
  if (std::ranges::count(before.blocks, "sysinfo", &ReportBlock::alias) > 0) {
    comparison.system = system_side_by_side(before.device, after.device);
  }
  comparison.decision = decide(comparison, request);
  return comparison;
}

}  // namespace ridge
