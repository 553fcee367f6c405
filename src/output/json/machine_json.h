#pragma once

#include <string>
#include <vector>

#include "collect/checks.h"
#include "report/machine.h"

namespace ridge {

/// docs/machine.md describes the result.
std::string checks_json(const std::vector<Check>& checks, const MachineReport& machine);

}  // namespace ridge
