#include "output/text/metric_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "output/text/grid.h"

namespace ridge {
namespace {

using Align = Grid::Align;

void draw_rows(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
               const ReportTable& table, const TextOptions& options) {
  std::vector<size_t> chosen = options.columns;
  for (size_t i = 0; options.columns.empty() && i < kMetricColumns.size(); ++i) chosen.push_back(i);
  std::vector<Grid::Column> columns = {{"Id"}};
  for (const size_t column : chosen) {
    const std::string_view heading = kMetricColumns.at(column);
    const Align align = heading == "Unit" ? Align::kLeft : Align::kRight;
    columns.push_back({std::string(heading), column == 0 ? Align::kElastic : align});
    columns.back().optional =
        options.columns.empty() && (heading == "Min" || heading == "Median" || heading == "Max");
    columns.back().spare = options.columns.empty() && heading == "Peak";
  }
  if (options.descriptions) columns.push_back({"Description"});

  Grid grid(std::move(columns));
  const bool shows_spread = kernel.dispatches > 1 || !options.columns.empty();
  for (const ReportRow& row : table.rows) {
    const QuantityInfo& quantity = workload.quantities[row.quantity];
    const Cell cell = kernel.cell(row);
    const Measurement& measurement = cell.measurement;
    const auto number = [&](double value) {
      return options.numbers.text(value, quantity.dimension);
    };
    const auto spread = [&](double value) {
      return shows_spread && measurement.has_value() ? number(value) : "";
    };
    const std::array<std::string, kMetricColumns.size()> texts = {
        row.name,
        value_text(measurement, quantity.dimension, options.numbers),
        spread(measurement.min),
        spread(measurement.median),
        spread(measurement.max),
        std::string(unit_text(quantity, options.numbers)),
        number(cell.peak),
        options.numbers.text(cell.percent_of_peak)};
    grid.add(row.id.empty() && row.name != quantity.key ? quantity.key : row.id, Style::kDim);
    for (const size_t column : chosen) {
      grid.add(texts.at(column), column == 1 ? value_style(measurement) : Style::kPlain);
    }
    if (options.descriptions) grid.add(quantity.about, Style::kDim);
  }
  grid.draw(page);
}

/// A line for each channel and a column for each metric.
void draw_channels(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
                   const ReportTable& table, const TextOptions& options) {
  std::vector<Grid::Column> columns = {{"Id"}};
  for (const ReportRow& row : table.rows) {
    if (row.id != table.rows.front().id) break;
    const std::string_view unit = unit_text(workload.quantities[row.quantity], options.numbers);
    columns.push_back({fmt::format("{} ({})", printable(row.name), unit), Align::kRight});
  }
  const size_t metrics = columns.size() - 1;
  Grid grid(std::move(columns));
  for (size_t i = 0; i < table.rows.size(); ++i) {
    const ReportRow& row = table.rows[i];
    const Measurement& measurement = kernel.measurements[row.quantity];
    if (i % metrics == 0) grid.add(row.id, Style::kDim);
    grid.add(value_text(measurement, workload.quantities[row.quantity].dimension, options.numbers),
             value_style(measurement));
  }
  grid.draw(page);
}

}  // namespace

std::string value_text(const Measurement& measurement, Dimension dimension,
                       const NumberFormat& numbers) {
  const auto number = [&](double value) { return numbers.text(value, dimension); };
  if (measurement.is_range()) return number(measurement.min) + " to " + number(measurement.max);
  const std::string text = measurement.has_value() ? number(measurement.value)
                                                   : std::string(to_string(measurement.missing));
  return measurement.impossible ? text + '!' : text;
}

Style value_style(const Measurement& measurement) {
  if (measurement.impossible) return Style::kWarning;
  return measurement.has_value() || measurement.is_range() ? Style::kBold : Style::kDim;
}

std::string_view unit_text(const QuantityInfo& quantity, const NumberFormat& numbers) {
  return numbers.unit(quantity.unit, quantity.dimension);
}

void draw_metric_table(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
                       const ReportTable& table, const TextOptions& options) {
  page.section(trim(table.id + ' ' + table.title));

  const auto missing = [&](const ReportRow& row) {
    const Measurement& measurement = kernel.measurements[row.quantity];
    return measurement.is_range() ? Missing::kNo : measurement.missing;
  };
  const Missing first = missing(table.rows.front());
  const auto same_reason = [&](const ReportRow& row) { return missing(row) == first; };
  if (table.per_channel && first != Missing::kNo && std::ranges::all_of(table.rows, same_reason)) {
    page.remark(fmt::format("{} in every channel", to_string(first)));
  } else if (table.per_channel) {
    draw_channels(page, workload, kernel, table, options);
  } else {
    draw_rows(page, workload, kernel, table, options);
  }
}

}  // namespace ridge
