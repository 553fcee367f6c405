#pragma once

#include "model/recording.h"

namespace ridge::import {

/// Holds the waves that were counted to those that each grid has. Restores grids that were cut to
/// 32 bits, leaves out counts that are sums over several passes, and says so in the notes.
void check_waves(Recording& recording);

}  // namespace ridge::import
