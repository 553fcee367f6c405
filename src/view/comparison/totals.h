#pragma once

#include "report/comparison.h"
#include "view/document.h"
#include "view/format.h"

namespace ridge::view {

/// This view says how the time of the whole run, of its GPUs and of each kernel changed. The key of
/// a kernel's row is the place in Comparison::pairs of its longest pair.
Document totals(const Comparison& comparison, const Options& options);

}  // namespace ridge::view
