#pragma once

#include <string>

#include "output/format.h"
#include "report/report.h"

namespace ridge {

/// The one number that a report holds, as a line. Throws if it holds none, or several.
std::string bare_value(const Report& report, const std::string& key, const NumberFormat& numbers);

}  // namespace ridge
