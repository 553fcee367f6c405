#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "catalog/chip.h"
#include "query/query.h"
#include "report/comparison.h"
#include "report/report.h"

namespace ridge {

// The page draws the JSON that `analyze` and `compare` print. These add what only a picture needs:
// titles, wording and places.

struct IndexEntry {
  /// Its kernels need not be measured.
  WorkloadReport report;
  std::vector<int64_t> gpus;
  /// Without it there is no diagram.
  const Chip* chip = nullptr;

  bool has_channels() const;
};

/// Which views a page has.
enum class Scope { kWhole, kRoofline };

/// All that no filter changes.
std::string index_answer(std::span<const IndexEntry> workloads, const Query& start, Scope scope);

/// The measured kernels with verdicts and roofline, but without tables.
std::string kernels_answer(WorkloadReport workload);
/// Exactly what `analyze --output-format json` prints.
std::string report_answer(WorkloadReport workload, const Normalization& normalization);
/// Of its first kernel.
std::string channels_answer(const WorkloadReport& workload);

/// The `top` longest pairs, and their roofline.
std::string comparison_answer(Comparison comparison, size_t top);
/// Exactly what `compare --output-format json` prints.
std::string sides_answer(const Comparison& comparison);

}  // namespace ridge
