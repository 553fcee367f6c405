#pragma once

#include "output/text/options.h"
#include "output/text/page.h"
#include "report/timeline.h"

namespace ridge {

/// Block 22.
void draw_timeline(Page& page, const TimelineReport& timeline, const TextOptions& options);

}  // namespace ridge
