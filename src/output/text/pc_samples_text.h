#pragma once

#include <cstddef>

#include "output/text/options.h"
#include "output/text/page.h"
#include "report/report.h"

namespace ridge {

/// Block 21.
void draw_pc_samples(Page& page, const PcSampleReport& samples, const TextOptions& options);

/// For the first screen: the hottest few instructions of one kernel, if it was sampled.
void draw_hot_spots(Page& page, const PcSampleReport& samples, const KernelReport& kernel,
                    size_t most);

}  // namespace ridge
