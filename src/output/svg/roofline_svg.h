#pragma once

#include "base/io/file.h"
#include "report/report.h"

namespace ridge::output {

/// One self-contained picture, with the workloads under each other. The report holds block 4.
void write_roofline_svg(const Report& report, File& out);

}  // namespace ridge::output
