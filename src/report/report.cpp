#include "report/report.h"

#include <algorithm>

namespace ridge {

std::string_view to_string(Missing missing) {
  switch (missing) {
    case Missing::kNo:
      break;
    case Missing::kNotCollected:
      return "not collected";
    case Missing::kUnsupported:
      return "unsupported";
    case Missing::kUndefined:
      return "undefined";
    case Missing::kDamaged:
      return "damaged";
  }
  return "";
}

Cell KernelReport::cell(const ReportRow& row) const {
  Cell cell{measurements[row.quantity]};
  if (row.peak && measurements[*row.peak].value > 0) {
    cell.peak = measurements[*row.peak].value;
    cell.percent_of_peak = 100 * cell.measurement.value / cell.peak;
  }
  return cell;
}

std::string KernelReport::label() const {
  return group.empty() ? short_name : short_name + " (" + group + ")";
}

std::vector<const ReportRow*> WorkloadReport::rows() const {
  std::vector<const ReportRow*> all;
  for (const ReportBlock& block : blocks) {
    for (const ReportTable& table : block.tables) {
      for (const ReportRow& row : table.rows) all.push_back(&row);
    }
  }
  return all;
}

std::optional<size_t> WorkloadReport::find_quantity(std::string_view key) const {
  const auto found = std::ranges::find(quantities, key, &QuantityInfo::key);
  if (found == quantities.end()) return std::nullopt;
  return found - quantities.begin();
}

}  // namespace ridge
