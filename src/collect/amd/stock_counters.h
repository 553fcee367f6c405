#pragma once

// ROCm defines only some of a chip's counters. This finds which, and defines the rest for a run.

#include <array>
#include <boost/json/object.hpp>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "catalog/chip.h"
#include "collect/collector.h"

namespace ridge::collect::amd {

/// SpeltGroups has counter groups in the names that rocprofv3 is given.
struct SpeltGroups {
  std::vector<std::vector<std::string>> groups;
  /// This has a workload's name for each counter that Ridge has defined under a name of its own.
  std::map<std::string, std::string> recorded_names;
  /// This is the installation's file of definitions, with those added.
  std::string definitions;
};

/// StockCounters holds the counters that an installation of ROCm defines for one chip, in the
/// schema of 6.x or of 7.0 on.
class StockCounters {
 public:
  /// Throws an InputError if the installation has none for this chip.
  StockCounters(const fs::path& rocm_root, const Chip& chip);

  /// Says whether it is defined, or Ridge can define it.
  bool can_read(std::string_view counter) const;

  /// Every counter must be readable.
  SpeltGroups spell(std::span<const CounterGroup> groups, int64_t xcds) const;

 private:
  class Speller;

  /// Gives the installation's name of an event, or empty.
  std::string stock_event(std::string_view name) const;

  const Chip& chip_;
  boost::json::object document_;
  /// The key is a Chip::counter_key.
  std::map<std::string, std::string> events_;
};

/// Releases look for their definitions under these names in ROCPROFILER_METRICS_PATH.
inline constexpr auto kDefinitionFiles =
    std::to_array<std::string_view>({"counter_defs.yaml", "config.yaml"});

}  // namespace ridge::collect::amd
