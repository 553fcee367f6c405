#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/id_range.h"
#include "base/ranges.h"

namespace ridge {

struct Binary;

inline constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

/// What splits a kernel into several entries.
struct Grouping {
  bool shape = false;
  bool dispatch = false;
  bool gpu = false;
  bool rank = false;
  /// The innermost marker range around the launch.
  bool marker = false;
};

/// What counts are divided by.
struct Normalization {
  std::string_view name;
  /// A formula, or empty to leave them per dispatch.
  std::string_view divisor;
  std::string_view unit_suffix;
};

inline constexpr auto kNormalizations = std::to_array<Normalization>({
    {"per_kernel", "", ""},
    {"per_wave", "wave.count", "/wave"},
    {"per_cycle", "gpu.cycles", "/cycle"},
    {"per_second", "@duration / 1e9", "/s"},
});

/// A question about a workload. Every front end asks through this.
struct Query {
  /// Ranks by time, or parts of names, or globs. Empty selects all, and so for the next two.
  std::vector<std::string> kernels;
  std::vector<IdRange> dispatches;
  std::vector<int64_t> gpus;
  Grouping group_by;
  /// Selectors as in `kernels`, each with the short name that its kernels are to have.
  std::vector<std::pair<std::string, std::string>> nicknames;

  /// Ids, aliases, hardware units, sets, metric keys, globs of keys, or counter names.
  std::vector<std::string> blocks;
  bool every_block = false;
  /// With every_block: also the tables that have a row for each L2 channel.
  bool every_channel = false;
  /// A row brings the rest of its table.
  bool whole_tables = false;
  Normalization normalization = kNormalizations.front();

  /// How many of the longest entries to measure. The others are only listed.
  size_t measured_entries = kNoLimit;
  size_t listed_dispatches = 0;
  bool with_verdict = false;
  /// Also report what went into each quantity.
  bool with_inputs = false;
  /// Also measure the dispatches of all those entries together.
  bool with_overall = false;
  /// Also say on which GPU and rank each launch ran.
  bool with_gpus = false;

  /// The program and libraries that were profiled, or null.
  std::shared_ptr<const std::vector<Binary>> binaries;
  /// Columns of sysinfo.csv and the values to believe instead.
  std::vector<std::pair<std::string, std::string>> corrections;
  /// Names of the kinds of arithmetic, and of the memory levels, that the roofline shows.
  std::vector<std::string> roofline_types;
  std::vector<std::string> roofline_levels;
  /// The row of roofline.csv, where the first is not the GPU that was profiled.
  std::optional<int64_t> roof_device;

  /// How many of each kernel's hottest instructions and source lines to list, and in which order.
  size_t sampled_rows = kNoLimit;
  bool samples_by_offset = false;

  bool selects_gpu(int64_t gpu) const { return gpus.empty() || contains(gpus, gpu); }
};

}  // namespace ridge
