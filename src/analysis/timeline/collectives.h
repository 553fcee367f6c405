#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/timeline/operations.h"
#include "report/timeline.h"

namespace ridge::analysis {

inline constexpr std::string_view kCollectivesCause = "collectives";

/// The time in `window` in which only kernels whose names hold one of `name_parts` run. They move
/// data or spin until other ranks arrive, so such a GPU is busy without computing.
CauseReport exposed_collectives(const GpuOperations& operations, const Period& window,
                                const std::vector<std::string>& name_parts);

}  // namespace ridge::analysis
