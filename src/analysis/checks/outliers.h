#pragma once

#include "report/report.h"

namespace ridge::analysis {

/// This notes a few dispatches whose time or cycles lie far from those of the others of their
/// shape. `clock` is the kernel's gpu.clock.
void note_outliers(const Measurement& clock, KernelReport& kernel);

}  // namespace ridge::analysis
