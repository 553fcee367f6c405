#pragma once

#include "output/text/options.h"
#include "output/text/page.h"
#include "report/report.h"

namespace ridge {

// The parts of a report that concern a workload as a whole.

/// Its name, GPU and size.
void draw_heading(Page& page, const WorkloadReport& workload);
/// Its notes, but for those that sum up the notes of its kernels.
Notes own_notes(const WorkloadReport& workload);
void draw_notes(Page& page, const Notes& notes);

/// Block 0.
void draw_top_kernels(Page& page, const WorkloadReport& workload, const TextOptions& options);
void draw_dispatches(Page& page, const WorkloadReport& workload, const TextOptions& options);
/// Block 1.
void draw_system(Page& page, const WorkloadReport& workload);

/// Says how many kernels a list left out, if any.
void draw_kernels_left_out(Page& page, const WorkloadReport& workload, size_t shown);

/// "42.1%", or empty.
std::string percent_text(double percent);

}  // namespace ridge
