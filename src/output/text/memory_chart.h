#pragma once

#include "output/text/page.h"
#include "view/diagrams.h"

namespace ridge::output {

/// This draws the memory chart in a terminal as boxes and arrows, from the top down.
void draw_memory_chart(Page& page, const view::MemoryChart& chart);

}  // namespace ridge::output
