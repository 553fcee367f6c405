#include "analysis/comparison/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison/decision/decision.h"
#include "analysis/comparison/metric_changes.h"
#include "analysis/comparison/pairing/pairing.h"
#include "analysis/comparison/pairing/shape_pairing.h"
#include "analysis/comparison/totals.h"
#include "analysis/comparison/work.h"
#include "analysis/source/source_change.h"
#include "base/number_text.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

bool is_same_chip(const DeviceReport& a, const DeviceReport& b) {
  return a.arch == b.arch && a.model == b.model && a.compute_units == b.compute_units;
}

bool is_filtered(const WorkloadReport& workload) {
  size_t dispatches = 0;
  for (const KernelReport& entry : workload.kernels) dispatches += entry.dispatches;
  return dispatches < workload.dispatch_count;
}

/// How often a part was launched says nothing if both parts are of one run, or if the user picked
/// them only to look at them side by side.
Basis basis_of(const ComparisonRequest& request, const Comparison& comparison) {
  const bool are_parts =
      is_one_workload(comparison.workload) || (comparison.is_filtered && request.pair_sole_kernels);
  return request.basis.value_or(are_parts ? Basis::kDispatch : Basis::kRun);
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
  pair.notes.push_back(
      {NoteCode::launch_changed, fmt::format("Launch changed: {}.", join(changes, ", "))});
}

void note_differences(KernelPair& pair, bool same_chip) {
  const auto [before, after] = pair.kernel;
  if (!pair.as_told && before->name != after->name) {
    pair.notes.push_back(
        {NoteCode::name_differs,
         fmt::format("Paired though the names differ: {} and {}.", before->name, after->name)});
  }
  note_launch(pair, same_chip);
  std::vector<std::string> warm_ups;
  const auto add_warm_up = [&](const Timing& timing, std::string_view run) {
    if (!std::isnan(timing.warm_up)) {
      warm_ups.push_back(fmt::format("{} {}", brief_duration(timing.warm_up), run));
    }
  };
  add_warm_up(pair.time.timing.before, "before");
  add_warm_up(pair.time.timing.after, "after");
  if (!warm_ups.empty()) {
    pair.notes.push_back(
        {NoteCode::warm_up,
         fmt::format("A slow first dispatch counts in the totals and the metrics, but "
                     "in the speed-up only as an ordinary one: {}.",
                     join(warm_ups, ", "))});
  }
}

/// A profile that has a timeline took its times from a run that only traced.
void note_methods(const WorkloadPair& workload, Notes& notes) {
  const auto is_traced = [](const auto& run) { return run->timeline.has_value(); };
  const auto is_profiled = [&](const auto& run) { return run->has_counters && !is_traced(run); };
  const auto& [before, after] = workload;
  const bool traced_before = is_traced(before) && is_profiled(after);
  if (!traced_before && !(is_profiled(before) && is_traced(after))) return;
  notes.push_back(
      {NoteCode::methods_differ,
       fmt::format("The run {} was timed by a trace, and the run {} while counters were collected. "
                   "That alone can change a kernel's time, so record both in the same way.",
                   traced_before ? "before" : "after", traced_before ? "after" : "before")});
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

Comparison compare(const WorkloadPair& workload, const ComparisonRequest& request) {
  const WorkloadReport& before = *workload.before;
  const WorkloadReport& after = *workload.after;
  Comparison comparison{.workload = workload,
                        .same_chip = is_same_chip(before.device, after.device),
                        .tolerance_percent = request.tolerance_percent};
  pair_kernels(request, comparison);
  comparison.is_filtered = is_filtered(before) || is_filtered(after);
  comparison.basis = basis_of(request, comparison);
  const Steps steps(request, comparison);
  comparison.step_ratio = steps.ratio();
  std::vector<Reason> doubts = doubts_about_data(comparison, request.rests_on_time());
  if (steps.doubt()) doubts.push_back(*steps.doubt());
  add_totals(request, steps, !doubts.empty(), comparison);
  if (doubts.empty() && !request.same_result) comparison.notes = notes_on_work(comparison);
  note_methods(workload, comparison.notes);
  const MetricChanges metrics(comparison, request);
  parallel_for(comparison.pairs.size(), [&](size_t i) {
    KernelPair& pair = comparison.pairs[i];
    note_differences(pair, comparison.same_chip);
    metrics.fill(pair);
    pair.source = compare_source(comparison.workload, pair.kernel);
  });
  if (contains(before.blocks, BlockRole::kSystem, &ReportBlock::role)) {
    comparison.system = system_side_by_side(before.device, after.device);
  }
  comparison.decision = decide(comparison, request, doubts);
  return comparison;
}

}  // namespace ridge::analysis
