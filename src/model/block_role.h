#pragma once

namespace ridge::inline model {

/// What a block of a report shows. Code tells blocks apart by this; aliases are for users to type.
enum class BlockRole {
  /// The block has tables of metrics and nothing else.
  kMetrics,
  kDispatches,
  kSystem,
  kMemoryChart,
  kRoofline,
  kL2Channels,
  kCounters,
  kPcSamples,
  kTimeline,
};

}  // namespace ridge::inline model
