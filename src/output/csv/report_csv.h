#pragma once

#include "base/io/file.h"
#include "report/report.h"
#include "view/format.h"

namespace ridge::output {

/// This writes a report as one CSV table at full precision, with a row for each kernel and metric.
void write_csv(const Report& report, const view::NumberFormat& numbers, File& out);

}  // namespace ridge::output
