#pragma once

#include <string>

#include "catalog/chip.h"
#include "output/text/page.h"

namespace ridge::output {

/// These list a chip's blocks, with or without their tables' rows, ids and keys.
std::string metrics_text(const Chip& chip, const Terminal& terminal);
std::string blocks_text(const Chip& chip, const Terminal& terminal);

}  // namespace ridge::output
