#pragma once

#include <string>
#include <vector>

#include "collect/checks.h"
#include "output/text/page.h"
#include "report/machine.h"

namespace ridge {

/// Everything known of one GPU and its host.
std::string specs_text(const DeviceReport& device, const Notes& notes, const Terminal& terminal);

/// The first GPU in full, and then a line for each. There must be one.
std::string specs_text(const MachineReport& machine, const Terminal& terminal);

std::string checks_text(const std::vector<Check>& checks, const Terminal& terminal);

}  // namespace ridge
