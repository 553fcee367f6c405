#include "report/comparison.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/ranges.h"

namespace ridge::inline report {

MetricLabel MetricChange::label() const {
  return {.key = quantity->key,
          .id = row != nullptr ? row->id : std::string_view(),
          .name = row != nullptr ? row->name : quantity->name,
          .unit = quantity->unit,
          .channel = quantity->channel};
}

KernelSummary KernelSummary::of(const KernelReport& kernel) {
  return {.name = kernel.name,
          .short_name = kernel.short_name,
          .group = kernel.group,
          .launch = kernel.shapes.front().launch,
          .dispatches = kernel.dispatches,
          .percent_of_time = kernel.percent_of_time,
          .limit = kernel.verdict ? std::optional(kernel.verdict->limit) : std::nullopt,
          .notes = kernel.notes};
}

WorkloadSummary WorkloadSummary::of(const WorkloadReport& workload) {
  return {workload.name,         workload.path,     workload.device.arch,
          workload.device.model, workload.total_ns, workload.notes};
}

std::vector<std::string_view> KernelPair::moved_keys() const {
  return mapped(moved, [](const MetricChange& one) { return std::string_view(one.quantity->key); });
}

std::vector<MetricChange> KernelPair::metrics() const {
  std::vector<MetricChange> rows;
  for (const TableChange& table : tables) {
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  }
  return rows;
}

std::optional<std::string> Comparison::flag_for_renamed() const {
  const auto first_kernel = [&](bool is_before) {
    return std::ranges::find_if(unmatched, [&](const UnmatchedKernel& one) {
      return one.is_before == is_before && !one.shape_only;
    });
  };
  const auto gone = first_kernel(true);
  const auto added = first_kernel(false);
  if (gone == unmatched.end() || added == unmatched.end()) return std::nullopt;
  return fmt::format("--pair {}={}", gone->kernel->index, added->kernel->index);
}

}  // namespace ridge::inline report
