#pragma once

#include "report/report.h"
#include "view/document.h"
#include "view/format.h"

namespace ridge::view {

/// This view fills the chip's chart with a kernel's values, from all the tables of the report.
MemoryChart memory_chart(const WorkloadReport& workload, const KernelReport& kernel,
                         const NumberFormat& numbers);

/// Shows the table of block 3, and no more, as that chart.
Section memory_chart_section(const WorkloadReport& workload, const KernelReport& kernel,
                             const ReportTable& table, const NumberFormat& numbers);

}  // namespace ridge::view
