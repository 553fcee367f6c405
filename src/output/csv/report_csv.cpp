#include "output/csv/report_csv.h"

#include <algorithm>

#include "base/csv_text.h"
#include "base/error.h"
#include "base/parallel.h"

namespace ridge::output {
namespace {

constexpr std::string_view kHeader =
    "workload,kernel_index,kernel,group,rank,gpu,dispatch_id,dispatches,"
    "id,key,name,channel,unit,value,min,median,max,peak,percent_of_peak,missing,impossible\n";

template <class T>
double or_absent(const std::optional<T>& value) {
  return value ? static_cast<double>(*value) : kAbsent;
}

struct RowText {
  const ReportRow* row;
  Dimension dimension;
  std::string cells;
};

std::vector<RowText> row_texts(const WorkloadReport& workload, const view::NumberFormat& numbers) {
  std::vector<RowText> rows;
  for (const ReportRow* row : workload.rows()) {
    const QuantityInfo& quantity = workload.quantities[row->quantity];
    CsvText csv;
    csv.label(row->id).label(quantity.key).label(row->name).number(or_absent(quantity.channel));
    csv.label(numbers.unit(quantity.unit, quantity.dimension));
    rows.push_back({row, quantity.dimension, csv.text()});
  }
  return rows;
}

std::string kernel_text(const WorkloadReport& workload, const KernelReport& kernel,
                        const std::vector<RowText>& rows, const view::NumberFormat& numbers) {
  if (!kernel.is_measured()) return "";
  CsvText start;
  start.label(workload.name).integer(static_cast<int64_t>(kernel.index)).label(kernel.short_name);
  start.label(kernel.group).number(or_absent(kernel.rank)).number(or_absent(kernel.gpu));
  start.number(or_absent(kernel.dispatch_id)).integer(static_cast<int64_t>(kernel.dispatches));

  CsvText csv;
  for (const RowText& row : rows) {
    const Cell cell = kernel.cell(*row.row);
    const Measurement& m = cell.measurement;
    csv.cells(start.text()).cells(row.cells);
    for (const double value : {m.value, m.min, m.median, m.max, cell.peak}) {
      csv.number(numbers.scaled(value, row.dimension));
    }
    csv.number(cell.percent_of_peak).cells(to_string(m.missing)).cells(m.impossible ? "true" : "");
    csv.end_row();
  }
  return csv.text();
}

}  // namespace

void write_csv(const Report& report, const view::NumberFormat& numbers, File& out) {
  const auto has_no_metrics = [](const WorkloadReport& workload) {
    return workload.rows().empty() &&
           std::ranges::any_of(workload.blocks, [](const ReportBlock& block) {
             return block.role == BlockRole::kTimeline || block.role == BlockRole::kPcSamples;
           });
  };
  if (std::ranges::all_of(report.workloads, has_no_metrics)) {
    throw UsageError(
        "CSV holds only metrics; use --output-format json for timelines and PC samples");
  }
  out.write(kHeader);
  for (const WorkloadReport& workload : report.workloads) {
    const std::vector<RowText> rows = row_texts(workload, numbers);
    parallel_in_order(
        workload.kernels.size(),
        [&](size_t i) { return kernel_text(workload, workload.kernels[i], rows, numbers); },
        [&](const std::string& text) { out.write(text); });
  }
}

}  // namespace ridge::output
