#pragma once

#include <string_view>
#include <vector>

#include "analysis/metrics/quantities.h"
#include "analysis/metrics/selection.h"
#include "report/report.h"

namespace ridge::analysis {

/// What of a recording decides the rows of a report.
struct Contents {
  int channels = 0;
  /// Shown raw.
  std::vector<std::string_view> counters;
};

/// The blocks, tables and rows of a report. Adds what they show to `quantities`.
std::vector<ReportBlock> lay_out(const SelectedMetrics& selection, const Contents& contents,
                                 const Normalization& normalization, Quantities& quantities);

}  // namespace ridge::analysis
