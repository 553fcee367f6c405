#include "output/sql/workload_details.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "output/json/json_text.h"

namespace ridge {
namespace {

Json system_details(const DeviceReport& device) {
  Json json = Json::object();
  for (const auto& [name, text] : device.fields) {
    const std::optional<int64_t> number = to_integer(text);
    json[name] = number && std::to_string(*number) == text ? Json(*number) : Json(text);
  }
  return json;
}

Json ceiling_details(const WorkloadReport& workload, const OptiqNames& names) {
  Json json = Json::object();
  for (const auto& [name, key] : names.ceilings) {
    // Optiq cannot read a null here.
    const double roof = value_by_key(workload, workload.kernels.front(), key);
    if (!std::isnan(roof)) json[name] = roof;
  }
  return json;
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

Json configuration_details(const WorkloadReport& workload, std::string_view normalization) {
  size_t dispatches = 0;
  for (const KernelReport& kernel : workload.kernels) {
    if (kernel.is_measured()) dispatches += kernel.dispatches;
  }
  Json json = {{"path", workload.path},
               {"normal_unit", normalization},
               {"ranks", workload.ranks},
               {"dispatches_recorded", workload.dispatch_count},
               {"dispatches_selected", dispatches},
               {"data_sheet_ceilings", data_sheet_roofs(workload.roofs)}};
  size_t number = 0;
  for (const Note& note : workload.notes) json[fmt::format("note_{}", ++number)] = note.message;
  return json;
}

}  // namespace

WorkloadDetails workload_details(const WorkloadReport& workload, std::string_view normalization,
                                 const OptiqNames& names) {
  return {json_text(system_details(workload.device)), json_text(ceiling_details(workload, names)),
          json_text(configuration_details(workload, normalization))};
}

double value_by_key(const WorkloadReport& workload, const KernelReport& kernel,
                    std::string_view key) {
  const auto found = std::ranges::find(workload.quantities, key, &QuantityInfo::key);
  if (found == workload.quantities.end()) return kAbsent;
  const Measurement& measurement =
      kernel.measurements[static_cast<size_t>(found - workload.quantities.begin())];
  return measurement.impossible ? kAbsent : measurement.value;
}

}  // namespace ridge
