#include "report/comparison.h"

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

}  // namespace ridge::inline report
