#include "base/ranges.h"
#include "query/query.h"
#include "store/postgres/copy_writer.h"
#include "store/postgres/result_tables.h"

namespace ridge::store {
namespace {

/// A row of a table, under all the normalisations that give it the same values.
struct MetricSlot {
  const WorkloadReport* report;
  const ReportBlock* block;
  const ReportTable* table;
  const ReportRow* row;
  /// Among the rows of a report.
  size_t position;
  std::vector<std::string_view> normalizations;

  const QuantityInfo& quantity() const { return report->quantities[row->quantity]; }
};

std::vector<MetricSlot> slots_of(const WorkloadReport& report, std::string_view normalization) {
  std::vector<MetricSlot> slots;
  for (const ReportBlock& block : report.blocks) {
    for (const ReportTable& table : block.tables) {
      for (const ReportRow& row : table.rows) {
        slots.push_back({&report, &block, &table, &row, slots.size(), {normalization}});
      }
    }
  }
  return slots;
}

/// The reports have the same rows. A normalisation that divides one shows in its unit.
std::vector<MetricSlot> distinct_slots(std::span<const WorkloadReport> reports) {
  std::vector<MetricSlot> slots = slots_of(reports.front(), kNormalizations.front().name);
  for (size_t i = 1; i < reports.size(); ++i) {
    for (MetricSlot& slot : slots_of(reports[i], kNormalizations[i].name)) {
      MetricSlot& plain = slots[slot.position];
      if (plain.quantity().unit == slot.quantity().unit) {
        plain.normalizations.push_back(kNormalizations[i].name);
      } else {
        slots.push_back(std::move(slot));
      }
    }
  }
  return slots;
}

void add_measurements(CopyWriter& table, const std::vector<MetricSlot>& slots, size_t kernel) {
  const std::vector<Cell> cells = mapped(
      slots, [&](const MetricSlot& slot) { return slot.report->kernels[kernel].cell(*slot.row); });
  table.row(slots.front().report->kernels[kernel].index,
            mapped(cells, [](const Cell& cell) { return cell.measurement.value; }),
            mapped(cells, [](const Cell& cell) { return cell.measurement.min; }),
            mapped(cells, [](const Cell& cell) { return cell.measurement.median; }),
            mapped(cells, [](const Cell& cell) { return cell.measurement.max; }),
            mapped(cells, &Cell::peak), mapped(cells, &Cell::percent_of_peak),
            mapped(cells, [](const Cell& cell) { return to_string(cell.measurement.missing); }),
            mapped(cells, [](const Cell& cell) { return cell.measurement.impossible; }));
}

}  // namespace

void copy_metrics(PostgresConnection& connection, int64_t import_id,
                  std::span<const WorkloadReport> reports) {
  const std::vector<MetricSlot> slots = distinct_slots(reports);
  CopyWriter descriptions(
      connection, import_id, "metric_slots",
      "slot, normalizations, position, block, table_id, table_title, id, key, name, unit");
  size_t subscript = 1;
  for (const MetricSlot& slot : slots) {
    descriptions.row(subscript++, slot.normalizations, slot.position, slot.block->id,
                     slot.table->id, slot.table->title, slot.row->id, slot.quantity().key,
                     slot.row->name, slot.quantity().unit);
  }
  descriptions.finish();

  CopyWriter measurements(
      connection, import_id, "measurements",
      "kernel, value, min, median, max, peak, percent_of_peak, missing, impossible");
  for (size_t kernel = 0; kernel < reports.front().kernels.size() && !slots.empty(); ++kernel) {
    add_measurements(measurements, slots, kernel);
  }
  measurements.finish();
}

}  // namespace ridge::store
