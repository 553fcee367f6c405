#pragma once

#include "numerics/request.h"
#include "report/validation.h"

namespace ridge::numerics {

/// Runs each check that the request has the tensors for, up to the first that fails.
Validation validate(const ValidationRequest& request);

}  // namespace ridge::numerics
