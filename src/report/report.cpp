#include "report/report.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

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

std::string GpuOfRank::label() const {
  const std::string name = "GPU " + std::to_string(gpu);
  return rank == kUnknown ? name : name + " of rank " + std::to_string(rank);
}

std::string GpuTimeline::label() const { return GpuOfRank{rank.value_or(kUnknown), gpu}.label(); }

std::vector<const ReportRow*> WorkloadReport::rows() const {
  std::vector<const ReportRow*> all;
  for (const ReportBlock& block : blocks) {
    for (const ReportTable& table : block.tables) {
      for (const ReportRow& row : table.rows) all.push_back(&row);
    }
  }
  return all;
}

std::string collect_command(const WorkloadReport& workload, const Verdict& verdict) {
  // The recorded command is someone else's text, so it is offered for pasting only if it is plain.
  constexpr size_t kLongestCommand = 70;
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view(" ./_-=,:+").find(c) != std::string_view::npos;
  };
  std::string_view program = "YOUR_COMMAND";
  for (const auto& [name, value] : workload.device.fields) {
    if (name == "command" && value.size() <= kLongestCommand &&
        std::ranges::all_of(value, is_plain)) {
      program = value;
    }
  }
  const std::string wanted =
      workload.has_counters ? "-b " + join(verdict.to_collect, " -b ") : "--set verdict";
  return "ridge profile -n more " + wanted + " -- " + std::string(program);
}

}  // namespace ridge
