#pragma once

#include "model/recording.h"

namespace ridge::import {

/// Adds rows to the pass with the same counters, or else adds the pass. Leaves out rows whose
/// dispatch is kNoRow or has these counters already.
void merge_pass(Pass pass, Recording& recording);

}  // namespace ridge::import
