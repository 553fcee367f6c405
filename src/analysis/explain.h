#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/chip.h"
#include "report/explanation.h"

namespace ridge {

/// The metric that a key, a row's id or a title means on a chip, or null.
const Metric* find_named_metric(const Chip& chip, std::string_view name);

/// The ids of the rows that show a metric.
std::vector<std::string> ids_of(const Chip& chip, const Metric& metric);

/// Explains a metric on those of the chips that support it.
Explanation explain_metric(std::string_view key, std::span<const Chip* const> chips);

/// Adds the metric's values from a report whose query had `with_inputs`.
void add_evaluations(const WorkloadReport& workload, Explanation& explanation);

}  // namespace ridge
