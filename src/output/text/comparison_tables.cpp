#include "output/text/comparison_tables.h"

#include <fmt/core.h>

#include <cmath>

#include "base/number_text.h"
#include "base/text.h"
#include "output/text/grid.h"
#include "output/text/metric_table.h"

namespace ridge {
namespace {

using Align = Grid::Align;

/// Lets a table with two such headings fit 100 columns.
constexpr size_t kMostNameWidth = 18;
constexpr size_t kLeastWidthForNames = 100;
/// "32.0x" reads better than "+3,100.0%".
constexpr double kLeastPercentAsFactor = 900;

/// The chips' models, or else the workloads' names, as long as these tell the runs apart and fit.
Both<std::string> column_names(const Comparison& comparison, size_t page_width) {
  const auto [before, after] = comparison.workload;
  const bool by_model = !before->device.model.empty() && !after->device.model.empty() &&
                        before->device.model != after->device.model;
  const auto name_of = [&](const WorkloadReport& workload) {
    std::string name = by_model ? workload.device.model : workload.name;
    if (name.ends_with('/' + workload.device.model)) name.erase(name.rfind('/'));
    return elide(printable(name), kMostNameWidth);
  };
  const Both<std::string> cut{name_of(*before), name_of(*after)};
  const bool will_do = cut.before != cut.after && page_width >= kLeastWidthForNames;
  return will_do ? cut : Both<std::string>{"Before", "After"};
}

/// A percentage changes by points. Of a change from zero, or to an unknown, there is no figure.
std::string change_text(const MetricChange& change) {
  if (std::isnan(change.difference)) return "";
  if (change.difference == 0) return "same";
  if (change.quantity->dimension == Dimension::kPercent) {
    return with_sign(change.difference, 1) + " pt";
  }
  if (change.percent >= kLeastPercentAsFactor) return brief(1 + change.percent / 100) + 'x';
  return std::isnan(change.percent) ? "from 0" : with_sign(change.percent, 1) + '%';
}

std::string brief_text(const Measurement& measurement, const QuantityInfo& quantity) {
  if (!measurement.has_value()) return value_text(measurement, quantity.dimension, {});
  return brief(measurement.value) + (measurement.impossible ? "!" : "");
}

/// A measured roof is lower than the data sheet's, so the kind of roof must show.
std::string share_text(double percent, const Roof* roof) {
  if (std::isnan(percent)) return "-";
  return fmt::format("{}% of {} {}", brief(percent), roof->measured ? "measured" : "nominal",
                     brief_rate(roof->value, std::string_view(roof->unit).substr(1)));
}

}  // namespace

SideBySide::SideBySide(Page& page, const Comparison& comparison, const NumberFormat& numbers)
    : page_(page), numbers_(numbers), names_(column_names(comparison, page.width())) {}

void SideBySide::draw_brief(std::string heading, std::span<const MetricChange> changes) const {
  if (changes.empty()) return;
  Grid grid({{std::move(heading), Align::kElastic},
             {names_.before, Align::kRight},
             {names_.after, Align::kRight},
             {"Change", Align::kRight},
             {"Unit"}});
  for (const MetricChange& change : changes) {
    grid.add(change.quantity->key);
    for (const Measurement& one : {change.measurement.before, change.measurement.after}) {
      grid.add(brief_text(one, *change.quantity), value_style(one));
    }
    grid.add(change_text(change)).add(change.quantity->unit);
  }
  grid.draw(page_);
}

void SideBySide::draw_roofs(std::span<const RoofShare> roofs) const {
  if (roofs.empty()) return;
  Grid grid(
      {{"Share of its own roof"}, {names_.before, Align::kRight}, {names_.after, Align::kRight}});
  for (const RoofShare& share : roofs) {
    grid.add(share.name).add(share_text(share.percent.before, share.roof.before));
    grid.add(share_text(share.percent.after, share.roof.after));
  }
  grid.draw(page_);
}

void SideBySide::draw_table(const TableChange& table) const {
  Grid grid({{.heading = "Id", .spare = true},
             {"Metric", Align::kElastic},
             {names_.before, Align::kRight},
             {names_.after, Align::kRight},
             {"Change", Align::kRight},
             {"Unit", Align::kElastic}});
  for (const MetricChange& change : table.rows) {
    // The ids of the run after would be mistaken for those of the run before.
    grid.add(table.id.empty() ? "" : change.row->id, Style::kDim);
    grid.add(table.id.empty() && !change.quantity->channel ? change.quantity->key
                                                           : change.row->name);
    for (const Measurement& one : {change.measurement.before, change.measurement.after}) {
      grid.add(value_text(one, change.quantity->dimension, numbers_), value_style(one));
    }
    grid.add(change_text(change)).add(unit_text(*change.quantity, numbers_));
  }
  page_.section(trim(table.id + ' ' + table.title));
  grid.draw(page_);
}

void SideBySide::draw_system(std::span<const FieldChange> fields) const {
  if (fields.empty()) return;
  Grid grid({{"Field"}, {names_.before, Align::kElastic}, {names_.after, Align::kElastic}});
  for (const FieldChange& field : fields) {
    grid.add(field.name).add(field.value.before).add(field.value.after);
  }
  page_.section("1.1 System Info");
  grid.draw(page_);
}

}  // namespace ridge
