#pragma once

#include "output/text/options.h"
#include "output/text/page.h"
#include "report/report.h"

namespace ridge {

/// A table of block 3 as boxes and arrows. Rows that the chart has no place for follow as a table.
void draw_memory_chart(Page& page, const WorkloadReport& workload, const KernelReport& kernel,
                       const ReportTable& table, const TextOptions& options);

}  // namespace ridge
