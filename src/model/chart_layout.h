#pragma once

#include <string>
#include <vector>

namespace ridge::inline model {

struct ChartField {
  std::string label;
  std::string metric;
};

/// Is a box of the chart, with the arrows into and out of it. docs/catalog.md has the fields.
struct ChartPart {
  std::string title;
  std::string block;
  std::vector<ChartField> in;
  std::vector<ChartField> counts;
  std::vector<ChartField> values;
  std::vector<ChartField> gauges;
  std::vector<ChartField> out;
};

/// Says which metrics a chip's memory chart shows, and where.
struct ChartLayout {
  /// Each of these leads to the next.
  std::vector<ChartPart> core;
  /// These lie side by side after the core. Those with something going out lead to the memory.
  std::vector<ChartPart> caches;
  /// Each of these leads to the next.
  std::vector<ChartPart> memory;
};

}  // namespace ridge::inline model
