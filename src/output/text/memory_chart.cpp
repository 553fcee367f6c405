#include "output/text/memory_chart.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "base/text.h"
#include "model/vocabulary.h"
#include "output/text/canvas.h"
#include "output/text/memory_chart_parts.h"
#include "output/text/metric_table.h"

namespace ridge {
namespace {

constexpr int kChartIndent = 2;
constexpr int kMostChartWidth = 124;
/// From a box's edge to its text, and from an arrow to its text.
constexpr int kInset = 2;
constexpr int kColumnGap = 4;
/// On either side of caches that are stacked, for the lines that pass them.
constexpr int kRailWidth = 2;

struct Reading {
  std::string label;
  std::string value;
  Style style = Style::kPlain;

  int width() const { return columns_of(label) + 1 + columns_of(value); }
};

struct Readings {
  /// Of the counts, if there are any.
  std::string unit;
  std::vector<Reading> all;

  int width() const {
    int widest = 0;
    for (const Reading& reading : all) widest = std::max(widest, reading.width());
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

/// Fills parts with a kernel's values.
class PartReader {
 public:
  PartReader(const WorkloadReport& workload, const KernelReport& kernel, const ReportTable& table,
             const NumberFormat& numbers)
      : workload_(workload), kernel_(kernel), table_(table), numbers_(numbers), unread_(table) {}

  std::vector<Part> read(const std::vector<ChartPart>& parts) {
    std::vector<Part> result;
    for (const ChartPart& part : parts) {
      Part& one =
          result.emplace_back(own(part.title), read(part.in), read(part.box), read(part.out));
      if (!one.box.unit.empty()) one.title += " (" + one.box.unit + ')';
    }
    // A chip need not have every part.
    std::erase_if(result, [](const Part& part) { return part.box.all.empty(); });
    return result;
  }

  const ReportTable& unread() const { return unread_; }

 private:
  std::string own(std::string_view label) const {
    return translate_title(label, workload_.device.vocabulary);
  }

  Readings read(const ChartFields& fields) {
    Readings readings;
    for (const ChartField& field : fields.counts) {
      const ReportRow* row = take(field.key);
      if (row == nullptr) continue;
      const std::string& unit = workload_.quantities[row->quantity].unit;
      readings.unit = unit.find('/') == std::string::npos ? unit + "/dispatch" : unit;
      readings.all.push_back(reading(field, *row));
    }
    for (const ChartField& field : fields.others) {
      const ReportRow* row = take(field.key);
      if (row == nullptr) continue;
      readings.all.push_back(reading(field, *row));
      const Measurement& measurement = kernel_.measurements[row->quantity];
      const std::string_view unit = unit_text(workload_.quantities[row->quantity], numbers_);
      if ((measurement.has_value() || measurement.is_range()) &&
          unit != to_lower(own(field.label))) {
        readings.all.back().value.append(" ").append(unit);
      }
    }
    return readings;
  }

  /// From the table, since the workload may also hold the metric without its normalisation.
  const ReportRow* take(std::string_view key) {
    const auto has_key = [&](const ReportRow& row) {
      return workload_.quantities[row.quantity].key == key;
    };
    std::erase_if(unread_.rows, has_key);
    const auto found = std::ranges::find_if(table_.rows, has_key);
    return found == table_.rows.end() ? nullptr : &*found;
  }

  Reading reading(const ChartField& field, const ReportRow& row) const {
    const Measurement& measurement = kernel_.measurements[row.quantity];
    const Dimension dimension = workload_.quantities[row.quantity].dimension;
    return {own(field.label), value_text(measurement, dimension, format_for(measurement)),
            value_style(measurement)};
  }

  /// No column of decimal points is to be kept here, so whole numbers go without, and a small
  /// number gets enough decimals to be told from none.
  NumberFormat format_for(const Measurement& measurement) const {
    NumberFormat format = numbers_;
    if (format.decimals) return format;
    const auto is_whole = [](double number) { return number == std::trunc(number); };
    if (measurement.is_range() ? is_whole(measurement.min) && is_whole(measurement.max)
                               : is_whole(measurement.value)) {
      format.decimals = 0;
    } else if (measurement.value > 0 && measurement.value < 0.1) {
      format.decimals = 1 - static_cast<int>(std::floor(std::log10(measurement.value)));
    }
    return format;
  }

  const WorkloadReport& workload_;
  const KernelReport& kernel_;
  const ReportTable& table_;
  const NumberFormat& numbers_;
  ReportTable unread_;
};

// Each function below draws downwards from a row, and returns the last row that it used.

/// In as many columns as fit. A value too long to stand beside its label goes under it.
int draw_readings(Canvas& canvas, const Readings& readings, int left, int top, int width) {
  const int count = static_cast<int>(readings.all.size());
  if (count == 0) return top - 1;
  const int most_columns = std::max(1, (width + kColumnGap) / (readings.width() + kColumnGap));
  const int rows = (count + most_columns - 1) / most_columns;
  const int columns = (count + rows - 1) / rows;
  const int pitch = (width + kColumnGap) / columns;
  const int column_width =
      columns == 1 ? width : std::min(pitch - kColumnGap, readings.width() + kColumnGap);
  int wrapped = 0;
  for (int i = 0; i < count; ++i) {
    const Reading& reading = readings.all[i];
    const int x = left + i / rows * pitch;
    canvas.text(x, top + i % rows + wrapped, reading.label);
    if (reading.width() > width) ++wrapped;
    const std::string value = elide(reading.value, width);
    canvas.text(x + column_width - columns_of(value), top + i % rows + wrapped, value,
                reading.style);
  }
  return top + rows + wrapped - 1;
}

int draw_box(Canvas& canvas, const Part& part, int left, int top, int width) {
  const int right = left + width - 1;
  const int bottom =
      draw_readings(canvas, part.box, left + kInset, top + 1, width - 2 * kInset) + 1;
  for (const int y : {top, bottom}) canvas.horizontal(left, right, y);
  for (const int x : {left, right}) canvas.vertical(x, top, bottom);
  canvas.text(left + 1, top, ' ' + part.title + ' ', Style::kHeading);
  return bottom;
}

/// What stands beside the arrow in column `x`, which may take `width` with it.
int draw_arrow_text(Canvas& canvas, const Readings& readings, int x, int top, int width) {
  if (readings.all.empty()) return top;
  canvas.text(x + kInset, top, readings.unit, Style::kDim);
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

void draw_memory_chart(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
                       const ReportTable& table, const TextOptions& options) {
  const ChartParts& parts = memory_chart_parts();
  PartReader reader(workload, kernel, table, options.numbers);
  Canvas canvas(std::min(static_cast<int>(page.width()) - kChartIndent, kMostChartWidth));

  int y = draw_chain(canvas, reader.read(parts.core), 0);
  const std::vector<Part> caches = reader.read(parts.caches);
  y = width_needed(caches) <= canvas.width() ? draw_caches_abreast(canvas, caches, y)
                                             : draw_caches_stacked(canvas, caches, y);
  draw_chain(canvas, reader.read(parts.memory), y + 1);

  page.section(table.id + ' ' + table.title);
  canvas.draw(page, kChartIndent);
  if (!reader.unread().rows.empty()) {
    draw_metric_table(page, workload, kernel, reader.unread(), options);
  }
}

}  // namespace ridge
