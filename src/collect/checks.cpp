#include "collect/checks.h"

#include <iterator>
#include <utility>

#include "base/error.h"
#include "collect/checks/vendor_checks.h"
#include "collect/machine.h"

namespace ridge::collect {
namespace {

std::vector<Check> check_amd(const Machine& machine, const Needs& needs) {
  std::vector<Check> checks = amd::check_driver(machine.amd);
  std::ranges::move(amd::check_gpus(machine.amd), std::back_inserter(checks));
  std::ranges::move(amd::check_rocm(machine.rocm, needs), std::back_inserter(checks));
  return checks;
}

Check no_gpu(const Machine& machine) {
  return Check::failed(
      "gpus",
      fmt::format("found no GPU to profile on: there is none of AMD's, and {}",
                  machine.nvidia.why_none),
      "Profile on a machine with a GPU; the workload can then be analysed on any other");
}

}  // namespace

Check Check::passed(std::string name, std::string finding) {
  return {std::move(name), Outcome::kPassed, std::move(finding), ""};
}

Check Check::warning(std::string name, std::string finding, std::string remedy) {
  return {std::move(name), Outcome::kWarning, std::move(finding), std::move(remedy)};
}

Check Check::failed(std::string name, std::string finding, std::string remedy) {
  return {std::move(name), Outcome::kFailed, std::move(finding), std::move(remedy)};
}

std::vector<Check> check_machine(const Machine& machine, const Needs& needs) {
  if (machine.vendor == Vendor::kAmd) return check_amd(machine, needs);
  if (machine.vendor == Vendor::kNvidia) return nvidia::check_all(machine.nvidia, needs);
  return {no_gpu(machine)};
}

void require_ready(const Machine& machine, const Needs& needs) {
  for (const Check& check : check_machine(machine, needs)) {
    if (check.outcome == Check::Outcome::kFailed && check.is_certain) {
      throw InputError("{}. {}", check.finding, check.remedy);
    }
  }
}

}  // namespace ridge::collect
