#pragma once

#include "model/recording.h"

namespace ridge::import {

/// This adds a pass to a recording, or its rows to a pass with the same counters. It leaves out
/// rows whose dispatch is kNoRow or has these counters already.
void merge_pass(Pass pass, Recording& recording);

}  // namespace ridge::import
