#pragma once

#include "output/json/json_text.h"
#include "report/timeline.h"

namespace ridge {

Json timeline_json(const TimelineReport& timeline);

}  // namespace ridge
