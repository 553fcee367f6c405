#pragma once

#include "report/report.h"
#include "view/document.h"

namespace ridge::view {

/// This view shows a kernel under its roofs: a plot if it has points, and then its rates.
Section roofline(const Roofs& roofs, const KernelReport& kernel);

/// Gives a kernel's rates against their roofs, and their coordinates, without the plot.
Section roofline_rates(const Roofs& roofs, const RooflinePlace& place);

/// Lists the roofs that are known, if any are.
Document known_roofs(const Roofs& roofs);

}  // namespace ridge::view
