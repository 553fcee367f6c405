#pragma once

#include <vector>

#include "collect/checks.h"
#include "collect/nvidia/discovery.h"

namespace ridge::collect::nvidia {

/// The driver, the GPUs, Ridge's collector, CUPTI and the right to read counters.
std::vector<Check> check_all(const Discovery& found, const Needs& needs);

}  // namespace ridge::collect::nvidia
