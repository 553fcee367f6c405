#pragma once

#include "output/json/json_text.h"
#include "resources/binary.h"

namespace ridge {

/// The figures that need no knowledge of the chip.
Json compiled_json(const CompiledKernel& kernel);

}  // namespace ridge
