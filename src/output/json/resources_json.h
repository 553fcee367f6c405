#pragma once

#include "base/file.h"
#include "report/resources.h"

namespace ridge {

void write_json(const ResourceReport& report, File& out);
void write_json(const ResourceDifference& difference, File& out);

}  // namespace ridge
