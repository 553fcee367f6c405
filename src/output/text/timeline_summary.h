#pragma once

#include <cstddef>
#include <string>

#include "output/text/page.h"
#include "report/timeline.h"

namespace ridge {

/// The classification, its evidence, and at most this many of its steps.
void draw_timeline_summary(Page& page, const TimelineReport& timeline, size_t most_steps);

/// Two runs side by side: closing gaps shortens a run without making any kernel faster.
void draw_timeline_change(Page& page, const TimelineReport& before, const TimelineReport& after);

/// The bins as bars in a line of at most `width` columns.
std::string busy_strip(const BusyBins& bins, size_t width);

}  // namespace ridge
