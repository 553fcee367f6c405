#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/column.h"
#include "report/description/describe.h"
#include "view/tone.h"

namespace ridge::view {

// These are the pictures that a document can hold. Each has its words and its values, and leaves
// sizes to the front end.

/// A reading is one metric in the memory chart.
struct Reading {
  std::string label;
  std::string key;
  std::string text;
  /// This has three digits, for where the text would not fit.
  std::string brief;
  Tone tone = Tone::kPlain;
  double percent_of_peak = kAbsent;
  /// This is that share in words, unless the value is a share itself.
  std::string share;
};
RIDGE_DESCRIBE(Reading, label, key, text, brief, tone, percent_of_peak, share);

/// These counts share one unit.
struct Counts {
  std::string unit;
  std::vector<Reading> readings;
};
RIDGE_DESCRIBE(Counts, unit, readings);

/// A box of the memory chart comes with the arrows into and out of it.
struct ChartBox {
  std::string title;
  /// This is the alias of the block that has its metrics.
  std::string block;
  Counts in;
  Counts counts;
  std::vector<Reading> values;
  /// Their shares of their peaks say how busy the part is. A terminal has no room for them.
  std::vector<Reading> gauges;
  Counts out;
  /// An arrow leads out of it even if nothing is known of what passes along it.
  bool leads_on = false;
};
RIDGE_DESCRIBE(ChartBox, title, block, in, counts, values, gauges, out, leads_on);

/// The chart has the parts of a ChartLayout that hold any value.
struct MemoryChart {
  static constexpr std::string_view element = "memory_chart";
  std::vector<ChartBox> core;
  std::vector<ChartBox> caches;
  std::vector<ChartBox> memory;
  /// This many of the compute units were active, on average.
  double active_units = kAbsent;
  double units = kAbsent;
};
RIDGE_DESCRIBE(MemoryChart, element, core, caches, memory, active_units, units);

/// A spot in a plot goes from 0 at the left and the bottom to 1 at the right and the top.
struct Spot {
  double x = 0;
  double y = 0;
};
RIDGE_DESCRIBE(Spot, x, y);

struct PlotTick {
  double at = 0;
  std::string text;
};
RIDGE_DESCRIBE(PlotTick, at, text);

struct PlotLevel {
  std::string name;
  /// This is an SVG path around the origin.
  std::string marker;
  bool is_hollow = false;
};
RIDGE_DESCRIBE(PlotLevel, name, marker, is_hollow);

/// One line stands for all roofs of one value and source, since they would hide each other.
struct PlotLine {
  std::vector<std::string> names;
  double value = 0;
  std::string rate;
  std::string source;
  bool is_measured = false;
  Spot from;
  Spot to;
};
RIDGE_DESCRIBE(PlotLine, names, rate, is_measured, from, to);

struct PlotPoint {
  std::string level;
  Spot at;
  std::string intensity;
  /// These are the roof above the point, and the rate's share of it.
  std::string roof;
  std::string share;
};
RIDGE_DESCRIBE(PlotPoint, level, at, intensity, share);

/// A kernel's work of one kind has a point for each level of memory.
struct PlotWork {
  std::string type;
  std::string rate;
  std::vector<PlotPoint> points;
};
RIDGE_DESCRIBE(PlotWork, type, rate, points);

struct PlotSeries {
  /// This is the id of the kernel's entry.
  std::string id;
  std::string label;
  PlotWork work;
  std::optional<PlotWork> baseline;
};
RIDGE_DESCRIBE(PlotSeries, id, label, work, baseline);

/// A plot is a roofline on logarithmic axes.
struct Plot {
  static constexpr std::string_view element = "plot";
  /// This is the kind of work, or empty for the one that leads in each kernel.
  std::string type;
  std::string x_unit;
  std::string y_unit;
  /// These are the logarithms of the axes' ends.
  Spot least;
  Spot most;
  /// These stand at powers of ten.
  std::vector<PlotTick> x_ticks;
  std::vector<PlotTick> y_ticks;
  std::vector<PlotLevel> levels;
  /// Both go from the lowest to the highest.
  std::vector<PlotLine> slopes;
  std::vector<PlotLine> ceilings;
  std::vector<PlotSeries> series;
};
RIDGE_DESCRIBE(Plot, element, type, x_unit, y_unit, x_ticks, y_ticks, levels, slopes, ceilings,
               series);

}  // namespace ridge::view
