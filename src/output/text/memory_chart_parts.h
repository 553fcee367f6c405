#pragma once

#include <string_view>
#include <vector>

namespace ridge {

// What the memory chart shows, and where. Sizes follow from the values and the page.

struct ChartField {
  std::string_view label;
  /// Of a metric in block 3.
  std::string_view key;
};

/// What a box holds, or what stands beside an arrow.
struct ChartFields {
  /// These have one unit, which is stated once.
  std::vector<ChartField> counts;
  std::vector<ChartField> others;
};

/// A box, and the arrows into and out of it. Only a cache labels the arrow into it.
struct ChartPart {
  std::string_view title;
  ChartFields in;
  ChartFields box;
  ChartFields out;

  // The browser's diagram has room for these too.
  /// Metrics whose share of their peak says how busy the part is.
  std::vector<ChartField> gauges;
  /// The alias of the block that has its metrics.
  std::string_view block;
};

struct ChartParts {
  /// From the top down, each leading to the next.
  std::vector<ChartPart> core;
  /// Side by side under the core. Those with something going out lead to the memory.
  std::vector<ChartPart> caches;
  /// From the top down, each leading to the next.
  std::vector<ChartPart> memory;
};

const ChartParts& memory_chart_parts();

}  // namespace ridge
