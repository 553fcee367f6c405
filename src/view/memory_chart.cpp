#include "view/memory_chart.h"

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/text.h"

namespace ridge::view {
namespace {

/// Gives "1.05 M", and the whole of a number that is as short.
std::string brief_count(double count) {
  if (count < 9999.5) return count == std::trunc(count) ? with_decimals(count, 0) : brief(count);
  constexpr std::string_view kPrefixes = "kMGTP";
  size_t step = 0;
  for (count /= 1000; count >= 999.5 && step + 1 < kPrefixes.size(); ++step) count /= 1000;
  return brief(count) + ' ' + kPrefixes[step];
}

/// Fills a chart from those rows of a report that it is given.
class ChartReader {
 public:
  ChartReader(const WorkloadReport& workload, const KernelReport& kernel,
              std::vector<const ReportRow*> rows, const NumberFormat& numbers)
      : workload_(workload), kernel_(kernel), rows_(std::move(rows)), numbers_(numbers) {}

  MemoryChart read() const {
    const ChartLayout& layout = workload_.device.chart;
    MemoryChart chart{boxes(layout.core), boxes(layout.caches), boxes(layout.memory)};
    if (const ReportRow* row = find("cu.active")) {
      chart.active_units = kernel_.cell(*row).measurement.value;
      chart.units = kernel_.cell(*row).peak;
    }
    return chart;
  }

 private:
  /// Of several rows of a metric, one with a peak says most.
  const ReportRow* find(std::string_view key) const {
    const ReportRow* found = nullptr;
    for (const ReportRow* row : rows_) {
      if (workload_.quantities[row->quantity].key != key) continue;
      if (row->peak) return row;
      if (found == nullptr) found = row;
    }
    return found;
  }

  std::vector<ChartBox> boxes(const std::vector<ChartPart>& parts) const {
    std::vector<ChartBox> all;
    for (const ChartPart& part : parts) {
      ChartBox box{part.title,          part.block,          counts(part.in),  counts(part.counts),
                   values(part.values), values(part.gauges), counts(part.out), !part.out.empty()};
      if (box.counts.readings.size() + box.values.size() + box.gauges.size() > 0) {
        all.push_back(std::move(box));
      }
    }
    return all;
  }

  Counts counts(const std::vector<ChartField>& fields) const {
    Counts all;
    for (const ChartField& field : fields) {
      const ReportRow* row = find(field.metric);
      if (row == nullptr) continue;
      const std::string& unit = workload_.quantities[row->quantity].unit;
      all.unit = unit.find('/') == std::string::npos ? unit + "/dispatch" : unit;
      all.readings.push_back(reading(field, *row, ""));
    }
    return all;
  }

  std::vector<Reading> values(const std::vector<ChartField>& fields) const {
    std::vector<Reading> all;
    for (const ChartField& field : fields) {
      const ReportRow* row = find(field.metric);
      if (row == nullptr) continue;
      const std::string_view unit = numbers_.unit(workload_.quantities[row->quantity]);
      all.push_back(reading(field, *row, unit == to_lower(field.label) ? "" : unit));
    }
    return all;
  }

  Reading reading(const ChartField& field, const ReportRow& row, std::string_view unit) const {
    const auto [measurement, peak, percent] = kernel_.cell(row);
    // No column of decimal points is to be kept here, but the ends of a range should look alike.
    const auto is_whole = [](double number) { return number == std::trunc(number); };
    NumberFormat format = numbers_;
    format.is_fitted =
        !measurement.is_range() || (is_whole(measurement.min) && is_whole(measurement.max));
    Cell cell = format.cell(measurement, workload_.quantities[row.quantity].dimension);
    if (!unit.empty() && (measurement.has_value() || measurement.is_range())) {
      cell.text.append(" ").append(unit);
    }
    return {.label = field.label,
            .key = field.metric,
            .text = cell.text,
            .brief = measurement.has_value() ? brief_value(measurement.value, unit) +
                                                   (measurement.impossible ? "!" : "")
                                             : cell.text,
            .tone = cell.tone,
            .percent_of_peak = percent,
            .share = unit == "%" ? "" : percent_text(percent)};
  }

  static std::string brief_value(double value, std::string_view unit) {
    if (unit == "%") return percent_text(value);
    if (unit == "GB/s") return brief_rate(value, "B/s");
    if (unit == "bytes") return with_decimals(value, 0) + " B";
    // The label says what these count.
    const bool is_plain = unit.empty() || unit == "registers" || unit.starts_with("instructions");
    return is_plain ? brief_count(value) : brief_count(value).append(" ").append(unit);
  }

  const WorkloadReport& workload_;
  const KernelReport& kernel_;
  std::vector<const ReportRow*> rows_;
  NumberFormat numbers_;
};

}  // namespace

MemoryChart memory_chart(const WorkloadReport& workload, const KernelReport& kernel,
                         const NumberFormat& numbers) {
  std::vector<const ReportRow*> rows = workload.rows();
  std::erase_if(rows, [&](const ReportRow* row) {
    return kernel.measurements[row->quantity].missing == Missing::kUnsupported;
  });
  return ChartReader(workload, kernel, std::move(rows), numbers).read();
}

Section memory_chart_section(const WorkloadReport& workload, const KernelReport& kernel,
                             const ReportTable& table, const NumberFormat& numbers) {
  std::vector<const ReportRow*> rows;
  for (const ReportRow& row : table.rows) rows.push_back(&row);
  return {.id = table.id,
          .title = table.title,
          .elements = {ChartReader(workload, kernel, std::move(rows), numbers).read()}};
}

}  // namespace ridge::view
