#pragma once

#include "base/file.h"
#include "output/text/options.h"
#include "report/report.h"

namespace ridge {

/// After an empty line: its name and size, how it was counted, and its notes.
void draw_kernel_heading(Page& page, const KernelReport& kernel);

/// The blocks of a report, kernel by kernel.
void write_tables(const Report& report, const TextOptions& options, File& out);

/// Every kernel, under its full name too, and every dispatch.
void write_listing(const Report& report, const TextOptions& options, File& out);

}  // namespace ridge
