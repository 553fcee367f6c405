#pragma once

#include <vector>

#include "collect/amd/discovery.h"
#include "collect/checks.h"

namespace ridge::collect::amd {

/// The driver, its device nodes and the right to open them, as far as the first that fails.
std::vector<Check> check_driver(const Discovery& found);

}  // namespace ridge::collect::amd
