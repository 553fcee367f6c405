#pragma once

#include <cstddef>

#include "report/report.h"
#include "view/document.h"
#include "view/format.h"

namespace ridge::view {

// These views say where PC sampling found the waves.

/// Gives block 21.
Document samples(const PcSampleReport& report, const Options& options);

/// Gives the part of that block which is about one kernel, or with no index about those samples
/// that fell in no known kernel. It is empty if there are none.
Document kernel_samples(const PcSampleReport& report, std::optional<size_t> index);

}  // namespace ridge::view
