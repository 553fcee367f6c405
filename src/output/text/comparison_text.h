#pragma once

#include "base/file.h"
#include "output/text/options.h"
#include "report/comparison.h"

namespace ridge {

void write_comparison(const Comparison& comparison, const TextOptions& options, File& out);

}  // namespace ridge
