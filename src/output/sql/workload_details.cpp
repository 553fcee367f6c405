#include "output/sql/workload_details.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "base/text.h"
#include "report/description/json_writer.h"

namespace ridge::output {
namespace {

using OptiqValue = std::variant<std::string, int64_t, size_t, double, std::vector<std::string>>;
using OptiqObject = std::vector<std::pair<std::string, OptiqValue>>;

OptiqObject system_details(const DeviceReport& device) {
  OptiqObject details;
  for (const auto& [name, text] : device.fields) {
    const std::optional<int64_t> number = to_integer(text);
    details.emplace_back(
        name, number && std::to_string(*number) == text ? OptiqValue(*number) : OptiqValue(text));
  }
  return details;
}

OptiqObject ceiling_details(const WorkloadReport& workload, const OptiqNames& names) {
  OptiqObject details;
  for (const auto& [name, key] : names.ceilings) {
    // Optiq cannot read a null here.
    const double roof = value_by_key(workload, workload.kernels.front(), key);
    if (!std::isnan(roof)) details.emplace_back(name, roof);
  }
  return details;
}

std::vector<std::string> data_sheet_roofs(const Roofs& roofs) {
  std::vector<std::string> names;
  for (const auto* kind : {&roofs.levels, &roofs.work}) {
    for (const Roof& roof : *kind) {
      if (!roof.measured && !std::isnan(roof.value)) names.push_back(roof.name);
    }
  }
  return names;
}

OptiqObject configuration_details(const WorkloadReport& workload, std::string_view normalization) {
  size_t dispatches = 0;
  for (const KernelReport& kernel : workload.kernels) {
    if (kernel.is_measured()) dispatches += kernel.dispatches;
  }
  OptiqObject details = {{"path", workload.path},
                         {"normal_unit", std::string(normalization)},
                         {"ranks", workload.ranks},
                         {"dispatches_recorded", workload.dispatch_count},
                         {"dispatches_selected", dispatches},
                         {"data_sheet_ceilings", data_sheet_roofs(workload.roofs)}};
  size_t number = 0;
  for (const Note& note : workload.notes) {
    details.emplace_back(fmt::format("note_{}", ++number), note.message);
  }
  return details;
}

}  // namespace

WorkloadDetails workload_details(const WorkloadReport& workload, std::string_view normalization,
                                 const OptiqNames& names) {
  return {to_json(system_details(workload.device)), to_json(ceiling_details(workload, names)),
          to_json(configuration_details(workload, normalization))};
}

double value_by_key(const WorkloadReport& workload, const KernelReport& kernel,
                    std::string_view key) {
  const auto found = std::ranges::find(workload.quantities, key, &QuantityInfo::key);
  if (found == workload.quantities.end()) return kAbsent;
  const Measurement& measurement =
      kernel.measurements[static_cast<size_t>(found - workload.quantities.begin())];
  return measurement.impossible ? kAbsent : measurement.value;
}

}  // namespace ridge::output
