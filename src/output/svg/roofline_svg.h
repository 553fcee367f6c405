#pragma once

#include "base/io/file.h"
#include "report/report.h"

namespace ridge::output {

/// This writes the rooflines of all workloads as one picture. The report must hold block 4.
void write_roofline_svg(const Report& report, File& out);

}  // namespace ridge::output
