#pragma once

#include <array>
#include <string>
#include <string_view>

#include "output/text/options.h"
#include "output/text/page.h"
#include "report/report.h"

namespace ridge {

/// What --cols chooses from.
inline constexpr auto kMetricColumns = std::to_array<std::string_view>(
    {"Metric", "Value", "Min", "Median", "Max", "Unit", "Peak", "% of peak"});

void draw_metric_table(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
                       const ReportTable& table, const TextOptions& options);

/// The value, its range, or why there is neither. An impossible value ends in "!".
std::string value_text(const Measurement& measurement, Dimension dimension,
                       const NumberFormat& numbers);
Style value_style(const Measurement& measurement);

/// The quantity's unit, after any conversion of times.
std::string_view unit_text(const QuantityInfo& quantity, const NumberFormat& numbers);

}  // namespace ridge
