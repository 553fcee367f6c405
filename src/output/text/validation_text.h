#pragma once

#include <string>

#include "output/text/page.h"
#include "report/validation.h"

namespace ridge {

std::string validation_text(const Validation& validation, const Terminal& terminal);

}  // namespace ridge
