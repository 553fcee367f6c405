#pragma once

#include "report/resources.h"
#include "view/document.h"
#include "view/format.h"

namespace ridge::view {

/// These views list the registers, LDS and occupancy of compiled kernels, or how they changed.
Document compiled_resources(const ResourceReport& report, const Options& options);
Document compiled_resources(const ResourceDifference& difference, const Options& options);

}  // namespace ridge::view
