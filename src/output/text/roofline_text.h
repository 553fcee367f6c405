#pragma once

#include "output/text/page.h"
#include "report/roofline.h"

namespace ridge {

/// A kernel under its roofs: a plot if it has points, then its rates and their coordinates.
void draw_roofline(Page& page, const Roofs& roofs, const RooflinePlace& place);

}  // namespace ridge
