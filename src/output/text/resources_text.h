#pragma once

#include <string>

#include "output/text/options.h"
#include "report/resources.h"

namespace ridge {

std::string resources_text(const ResourceReport& report, const TextOptions& options);
std::string resources_text(const ResourceDifference& difference, const TextOptions& options);

}  // namespace ridge
