#pragma once

#include <string>

#include "report/report.h"
#include "view/format.h"

namespace ridge::output {

/// The one number that a report holds, as a line. Throws if it holds none, or several.
std::string bare_value(const Report& report, const std::string& key,
                       const view::NumberFormat& numbers);

}  // namespace ridge::output
