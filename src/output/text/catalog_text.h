#pragma once

#include <string>

#include "catalog/chip.h"
#include "output/text/page.h"

namespace ridge::output {

/// Every block, table and row of a chip, with ids and keys.
std::string metrics_text(const Chip& chip, const Terminal& terminal);
std::string blocks_text(const Chip& chip, const Terminal& terminal);

}  // namespace ridge::output
