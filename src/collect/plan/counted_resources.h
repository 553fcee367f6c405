#pragma once

#include "model/launch.h"

namespace ridge::collect {

/// NVIDIA's trace knows no kernel's local memory, and its own code adds registers. This gives the
/// `traced` shapes, under the same indices, the resources that a run with counters found.
Shapes with_counted_resources(const Shapes& traced, const Shapes& counted);

}  // namespace ridge::collect
