#pragma once

#include "base/file.h"
#include "report/report.h"

namespace ridge {

/// docs/formats.md describes the result.
void write_json(const Report& report, File& out);

}  // namespace ridge
