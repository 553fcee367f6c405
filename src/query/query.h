#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "code/binary.h"
#include "query/selection.h"

namespace ridge::inline query {

/// Says what counts are divided by.
struct Normalization {
  std::string_view name;
  /// This formula is empty if they stay per dispatch.
  std::string_view divisor;
  std::string_view unit_suffix;
};

inline constexpr auto kNormalizations = std::to_array<Normalization>({
    {"per_kernel", "", ""},
    {"per_wave", "wave.count", "/wave"},
    {"per_cycle", "gpu.cycles", "/cycle"},
    {"per_second", "@duration / 1e9", "/s"},
});

/// Throws a UsageError if there is none of this name.
Normalization normalization_named(std::string_view name);

/// Says which metrics to compute for each measured entry.
struct MetricChoice {
  /// Each is an id, an alias, a hardware unit, a set, a metric's key, a glob of keys or a counter.
  std::vector<std::string> blocks;
  bool every_block = false;
  /// Every block then includes the tables that have a row for each L2 channel.
  bool every_channel = false;
  /// A row then brings the rest of its table.
  bool whole_tables = false;
  Normalization normalization = kNormalizations.front();
  /// The roofline shows only these kinds of arithmetic and memory levels, if there are any.
  std::vector<std::string> roofline_types;
  std::vector<std::string> roofline_levels;

  /// Keeps the normalisation and the roofs, and has these blocks alone.
  MetricChoice only(std::vector<std::string> chosen) const;
};

/// Says what a report holds besides its entries and their metrics.
struct Details {
  bool verdicts = false;
  /// Where there are operators, enough entries are then measured for each to have a verdict.
  bool judges_operators = false;
  /// These are the listings, also those of no known kernel.
  bool sources = false;
  /// These are the values that went into each metric.
  bool inputs = false;
  /// This measures the dispatches of all measured entries together.
  bool overall = false;
  /// This says on which GPU and rank each dispatch ran.
  bool gpus = false;
  /// The report then says whether there is a timeline, but leaves it empty.
  bool skips_timeline = false;
  /// Metrics then have the same values, but no minimum, median or maximum, which cost the most.
  bool skips_spreads = false;
  /// A comparison then has no verdicts, and so does not say what limits each run.
  bool skips_limits = false;
  size_t listed_dispatches = 0;
  /// So many of each kernel's hottest instructions and source lines are listed.
  size_t sampled_rows = kNoLimit;
  bool samples_by_offset = false;
};

/// Asks about a workload: what to select, and apart from that what to compute.
struct Query {
  Selection selection;
  MetricChoice metrics;
  Details details;
};

/// Holds what the user knows better than the workloads do. It applies to every query.
struct Overrides {
  /// Each is a column of sysinfo.csv, with the value to believe instead.
  std::vector<std::pair<std::string, std::string>> corrections;
  /// This row of roofline.csv is used, where the first is not of the GPU that was profiled.
  std::optional<int64_t> roof_device;
  /// Each is a selector as in Selection::kernels, with the short name for its kernels.
  std::vector<std::pair<std::string, std::string>> nicknames;
  /// These are the program and the libraries that were profiled, or null.
  std::shared_ptr<const std::vector<code::Binary>> binaries;
  /// The lines that listings name, and whose text a workload lacks, are looked for below this.
  std::string source_folder;
};

}  // namespace ridge::inline query
