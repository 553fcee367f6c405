#pragma once

#include <vector>

#include "collect/amd/discovery.h"
#include "collect/checks.h"

namespace ridge::collect::amd {

/// Which GPUs a program will see, and their partitions and clocks.
std::vector<Check> check_gpus(const Discovery& found);

}  // namespace ridge::collect::amd
