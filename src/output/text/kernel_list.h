#pragma once

#include <span>

#include "output/format.h"
#include "output/text/page.h"
#include "report/report.h"

namespace ridge {

/// The first screen's list: a line of headings, then one for each kernel. `marked` is bold.
void draw_kernel_list(Page& page, const WorkloadReport& workload,
                      std::span<const KernelReport> kernels, const NumberFormat& numbers,
                      const KernelReport* marked = nullptr);

}  // namespace ridge
