#pragma once

#include "output/text/options.h"
#include "output/text/page.h"
#include "report/comparison.h"

namespace ridge {

/// Draws how the time of the whole run, of its GPUs and of each kernel changed.
void draw_totals(Page& page, const Comparison& comparison, const TextOptions& options);

}  // namespace ridge
