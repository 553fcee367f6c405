#pragma once

#include <cstddef>
#include <string>

#include "output/text/page.h"
#include "report/timeline.h"

namespace ridge {

/// The classification, its evidence, and at most this many of its steps.
void draw_timeline_summary(Page& page, const TimelineReport& timeline, size_t most_steps);

/// The bins as bars in a line of at most `width` columns.
std::string busy_strip(const BusyBins& bins, size_t width);

}  // namespace ridge
