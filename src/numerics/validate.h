#pragma once

#include "numerics/request.h"
#include "report/validation.h"

namespace ridge::numerics {

/// This validates tensors by each check that the request allows, up to the first that fails.
Validation validate(const ValidationRequest& request);

}  // namespace ridge::numerics
