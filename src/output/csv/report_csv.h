#pragma once

#include "base/file.h"
#include "output/format.h"
#include "report/report.h"

namespace ridge {

/// One tidy table at full precision, with a row for each kernel and metric.
void write_csv(const Report& report, const NumberFormat& numbers, File& out);

}  // namespace ridge
