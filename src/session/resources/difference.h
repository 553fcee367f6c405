#pragma once

#include "report/resources.h"

namespace ridge::session {

/// Pairs kernels by symbol and target. If each report has one target, by symbol alone, so that a
/// port can be set against its original.
ResourceDifference compare_resources(const ResourceReport& before, const ResourceReport& after);

}  // namespace ridge::session
