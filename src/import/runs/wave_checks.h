#pragma once

#include "model/recording.h"

namespace ridge::import {

/// This checks the counted waves against each dispatch's grid. It restores grids that were cut to
/// 32 bits, leaves out counts that are sums over several passes, and says so in the notes.
void check_waves(Recording& recording);

}  // namespace ridge::import
