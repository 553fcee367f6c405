#pragma once

#include <string>

#include "report/report.h"
#include "view/format.h"

namespace ridge::output {

/// This gives --value the one number of a report, as a line. It throws for none, or several.
std::string bare_value(const Report& report, const std::string& key,
                       const view::NumberFormat& numbers);

}  // namespace ridge::output
