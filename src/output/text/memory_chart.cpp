#include "output/text/memory_chart.h"

#include <algorithm>
#include <optional>
#include <span>

#include "base/text.h"
#include "output/text/canvas.h"

namespace ridge::output {
namespace {

constexpr int kChartIndent = 2;
constexpr int kMostChartWidth = 124;
/// From a box's edge to its text, and from an arrow to its text.
constexpr int kInset = 2;
constexpr int kReadingGap = 4;
/// On either side of caches that are stacked, for the lines that pass them.
constexpr int kRailWidth = 2;

using view::Reading;

int width_of(const Reading& reading) {
  return columns_of(reading.label) + 1 + columns_of(reading.text);
}

struct Readings {
  /// Of the counts, if there are any.
  std::string unit;
  std::vector<Reading> all;

  int width() const {
    int widest = 0;
    for (const Reading& reading : all) widest = std::max(widest, width_of(reading));
    return widest;
  }
  int arrow_width() const { return kInset + std::max(width(), columns_of(unit)); }
};

struct Part {
  std::string title;
  Readings in;
  Readings box;
  Readings out;

  /// As a cache, with arrows that start under the box's corner.
  int width() const {
    return std::max({box.width() + 2 * kInset, columns_of(title) + 2 * kInset + 1,
                     1 + in.arrow_width(), 1 + out.arrow_width()});
  }
};

/// Leaves out the boxes that hold only gauges.
std::vector<Part> parts_of(const std::vector<view::ChartBox>& boxes) {
  std::vector<Part> parts;
  for (const view::ChartBox& box : boxes) {
    Readings held{.all = box.counts.readings};
    held.all.insert(held.all.end(), box.values.begin(), box.values.end());
    if (held.all.empty()) continue;
    parts.push_back({box.counts.unit.empty() ? box.title : box.title + " (" + box.counts.unit + ')',
                     {box.in.unit, box.in.readings},
                     std::move(held),
                     {box.out.unit, box.out.readings}});
  }
  return parts;
}

// Each function below draws downwards from a row, and returns the last row that it used.

/// In as many columns as fit. A value too long to stand beside its label goes under it.
int draw_readings(Canvas& canvas, const Readings& readings, int left, int top, int width) {
  const int count = static_cast<int>(readings.all.size());
  if (count == 0) return top - 1;
  const int most_columns = std::max(1, (width + kReadingGap) / (readings.width() + kReadingGap));
  const int rows = (count + most_columns - 1) / most_columns;
  const int columns = (count + rows - 1) / rows;
  const int pitch = (width + kReadingGap) / columns;
  const int column_width =
      columns == 1 ? width : std::min(pitch - kReadingGap, readings.width() + kReadingGap);
  int wrapped = 0;
  for (int i = 0; i < count; ++i) {
    const Reading& reading = readings.all[i];
    const int x = left + i / rows * pitch;
    canvas.text(x, top + i % rows + wrapped, reading.label);
    if (width_of(reading) > width) ++wrapped;
    const std::string value = elide(reading.text, width);
    canvas.text(x + column_width - columns_of(value), top + i % rows + wrapped, value,
                reading.tone);
  }
  return top + rows + wrapped - 1;
}

int draw_box(Canvas& canvas, const Part& part, int left, int top, int width) {
  const int right = left + width - 1;
  const int bottom =
      draw_readings(canvas, part.box, left + kInset, top + 1, width - 2 * kInset) + 1;
  for (const int y : {top, bottom}) canvas.horizontal(left, right, y);
  for (const int x : {left, right}) canvas.vertical(x, top, bottom);
  canvas.text(left + 1, top, ' ' + part.title + ' ', Tone::kAccent);
  return bottom;
}

/// What stands beside the arrow in column `x`, which may take `width` with it.
int draw_arrow_text(Canvas& canvas, const Readings& readings, int x, int top, int width) {
  if (readings.all.empty()) return top;
  canvas.text(x + kInset, top, readings.unit, Tone::kMuted);
  return draw_readings(canvas, readings, x + kInset, top + 1,
                       std::min(width, readings.arrow_width()) - kInset);
}

void draw_arrow(Canvas& canvas, int x, int from, int tip) {
  canvas.vertical(x, from, tip);
  canvas.text(x, tip, "▼");
}

int draw_chain(Canvas& canvas, std::span<const Part> parts, int top) {
  const int width = canvas.width();
  int y = top - 1;
  for (const Part& part : parts) {
    y = draw_box(canvas, part, 0, y + 1, width);
    if (&part == &parts.back()) break;
    const int x = std::clamp(width - part.out.arrow_width(), 1, width / 2);
    const int tip = draw_arrow_text(canvas, part.out, x, y + 1, width - x);
    draw_arrow(canvas, x, y, tip);
    y = tip;
  }
  return y;
}

/// A cache's place in a row of them.
struct Lane {
  const Part* part = nullptr;
  int left = 0;
  int width = 0;
  int box_bottom = 0;

  int stem() const { return left + 1; }
  bool leads_on() const { return !part->out.all.empty(); }
};

int width_needed(std::span<const Part> parts) {
  int total = -1;
  for (const Part& part : parts) total += part.width() + 1;
  return total;
}

/// Shares out what the parts do not need.
std::vector<Lane> spread(std::span<const Part> parts, int left, int width) {
  std::vector<Lane> lanes;
  int spare = width - width_needed(parts);
  for (const Part& part : parts) {
    const int share = spare / static_cast<int>(parts.size() - lanes.size());
    spare -= share;
    lanes.push_back({&part, left, part.width() + share});
    left += lanes.back().width + 1;
  }
  return lanes;
}

/// Caches side by side, fed from the line in row `source`. Leaves the arrows out of them undrawn.
int draw_lanes(Canvas& canvas, std::span<Lane> lanes, int source) {
  int tip = source;
  for (const Lane& lane : lanes) {
    tip = std::max(tip,
                   draw_arrow_text(canvas, lane.part->in, lane.stem(), source + 1, lane.width - 1));
  }
  int bottom = tip;
  for (Lane& lane : lanes) {
    draw_arrow(canvas, lane.stem(), source, tip);
    lane.box_bottom = draw_box(canvas, *lane.part, lane.left, tip + 1, lane.width);
    bottom = std::max(bottom, lane.box_bottom);
  }
  const int boxes_bottom = bottom;
  for (const Lane& lane : lanes) {
    if (!lane.leads_on()) continue;
    bottom = std::max(bottom, draw_arrow_text(canvas, lane.part->out, lane.stem(), boxes_bottom + 1,
                                              lane.width - 1));
  }
  return bottom;
}

int draw_caches_abreast(Canvas& canvas, std::span<const Part> caches, int source) {
  std::vector<Lane> lanes = spread(caches, 0, canvas.width());
  const int tip = draw_lanes(canvas, lanes, source);
  for (const Lane& lane : lanes) {
    if (lane.leads_on()) draw_arrow(canvas, lane.stem(), lane.box_bottom, tip);
  }
  return tip;
}

/// In bands, between a rail on the left that feeds them and one on the right that drains them.
int draw_caches_stacked(Canvas& canvas, std::span<const Part> caches, int source) {
  const int width = canvas.width() - 2 * kRailWidth - 1;
  const int feed = 1;
  const int drain = canvas.width() - 2;
  std::optional<int> drain_top;
  int y = source;
  while (!caches.empty()) {
    const size_t count = caches.size() > 1 && width_needed(caches.first(2)) <= width ? 2 : 1;
    std::vector<Lane> lanes = spread(caches.first(count), feed + kRailWidth - 1, width);
    caches = caches.subspan(count);

    canvas.vertical(feed, source, y + 1);
    canvas.horizontal(feed, lanes.back().stem(), y + 1);
    y = draw_lanes(canvas, lanes, y + 1);
    if (std::ranges::none_of(lanes, &Lane::leads_on)) continue;
    ++y;
    drain_top = drain_top.value_or(y);
    for (const Lane& lane : lanes) {
      if (!lane.leads_on()) continue;
      canvas.vertical(lane.stem(), lane.box_bottom, y);
      canvas.horizontal(lane.stem(), drain, y);
    }
  }
  draw_arrow(canvas, drain, drain_top.value_or(y), y + 1);
  return y + 1;
}

}  // namespace

void draw_memory_chart(Page& page, const view::MemoryChart& chart) {
  Canvas canvas(std::min(static_cast<int>(page.width()) - kChartIndent, kMostChartWidth));

  int y = draw_chain(canvas, parts_of(chart.core), 0);
  const std::vector<Part> caches = parts_of(chart.caches);
  y = width_needed(caches) <= canvas.width() ? draw_caches_abreast(canvas, caches, y)
                                             : draw_caches_stacked(canvas, caches, y);
  draw_chain(canvas, parts_of(chart.memory), y + 1);
  canvas.draw(page, kChartIndent);
}

}  // namespace ridge::output
