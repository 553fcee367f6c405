#include "output/json/machine_json.h"

#include "output/json/json_text.h"

namespace ridge {
namespace {

using Outcome = Check::Outcome;

const char* name_of(Outcome outcome) {
  if (outcome == Outcome::kPassed) return "passed";
  return outcome == Outcome::kWarning ? "warning" : "failed";
}

Json check_json(const Check& check) {
  return {{"name", check.name},
          {"outcome", name_of(check.outcome)},
          {"finding", check.finding},
          {"remedy", or_null(check.remedy)}};
}

Json gpu_json(const GpuReport& gpu) {
  Json specs = Json::object();
  for (const auto& [column, value] : gpu.device.fields) specs[column] = value;
  return {{"device", or_null(gpu.number)},
          {"node", or_null(gpu.node)},
          {"arch", gpu.device.arch},
          {"model", gpu.device.model},
          {"compute_units", or_null(gpu.device.compute_units)},
          {"specs", std::move(specs)},
          {"notes", notes_json(gpu.notes)}};
}

}  // namespace

std::string checks_json(const std::vector<Check>& checks, const MachineReport& machine) {
  Json json = {{"schema", kJsonSchema},
               {"passed", count_failures(checks) == 0},
               {"vendor", or_null(machine.vendor)},
               {"checks", Json::array()},
               {"gpus", Json::array()}};
  for (const Check& check : checks) json["checks"].push_back(check_json(check));
  for (const GpuReport& gpu : machine.gpus) json["gpus"].push_back(gpu_json(gpu));
  return json_text(json, 2) + '\n';
}

}  // namespace ridge
