#pragma once

#include "base/file.h"
#include "report/comparison.h"

namespace ridge {

/// docs/comparing.md describes the result.
void write_json(const Comparison& comparison, File& out);

}  // namespace ridge
