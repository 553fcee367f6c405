#pragma once

// Selection turns the ids, aliases and keys that a user types into the rows of one chip's tables.

#include <set>
#include <string>
#include <vector>

#include "catalog/chip.h"
#include "query/query.h"

namespace ridge::analysis {

/// No panel defines the block of raw counters, because it depends on the recording.
inline constexpr std::string_view kCountersBlockId = "20";
inline constexpr std::string_view kCountersBlockAlias = "counters";

struct SelectedTable {
  const Table* table = nullptr;
  std::vector<const Row*> rows;
  /// These apply to a per-channel table. If there are none, every channel is selected.
  std::set<int> channels;
};

struct SelectedBlock {
  const Block* block = nullptr;
  /// The user named the block, not just some of its rows. Only then are its charts drawn.
  bool is_whole = false;
  std::vector<SelectedTable> tables;
};

/// SelectedMetrics holds what a MetricChoice means on one chip.
struct SelectedMetrics {
  std::vector<SelectedBlock> blocks;
  /// These were asked for by key, and are in no table.
  std::vector<const Metric*> metrics;
  /// These were asked for by name. Whether the recording has them is not known yet.
  std::vector<std::string> counters;
  bool every_counter = false;

  bool has_block(BlockRole role) const;
};

/// Throws a UsageError for a selector that names nothing.
SelectedMetrics select_metrics(const Chip& chip, const MetricChoice& choice);

/// Throws a UsageError for a key or a word that names no metric, with some that come close.
[[noreturn]] void fail_unknown_metric(const Chip& chip, std::string_view word);

}  // namespace ridge::analysis
