#pragma once

#include <set>
#include <string>
#include <vector>

#include "catalog/chip.h"
#include "query/query.h"

namespace ridge::analysis {

/// The block of raw counters, which no panel defines because it depends on the recording.
inline constexpr std::string_view kCountersBlockId = "20";
inline constexpr std::string_view kCountersBlockAlias = "counters";

struct SelectedTable {
  const Table* table = nullptr;
  std::vector<const Row*> rows;
  /// For a per-channel table. Empty selects every channel.
  std::set<int> channels;
};

struct SelectedBlock {
  const Block* block = nullptr;
  /// Named itself, not just some of its rows. Only then are its charts drawn.
  bool is_whole = false;
  std::vector<SelectedTable> tables;
};

/// Holds what a MetricChoice means on one chip.
struct SelectedMetrics {
  std::vector<SelectedBlock> blocks;
  /// Asked for by key, and in no table.
  std::vector<const Metric*> metrics;
  /// Asked for by name. Whether the recording has them is not known yet.
  std::vector<std::string> counters;
  bool every_counter = false;

  bool has_block(BlockRole role) const;
};

/// Throws a UsageError for a selector that names nothing.
SelectedMetrics select_metrics(const Chip& chip, const MetricChoice& choice);

/// A UsageError for a key or a word that names no metric, with some that come close.
[[noreturn]] void fail_unknown_metric(const Chip& chip, std::string_view word);

}  // namespace ridge::analysis
