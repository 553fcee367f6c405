#pragma once

#include "report/validation.h"
#include "view/document.h"

namespace ridge::view {

/// This view shows the record of one run of `ridge numerics`.
Document validation_record(const Validation& validation);

}  // namespace ridge::view
