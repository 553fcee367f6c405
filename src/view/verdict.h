#pragma once

#include <cstddef>
#include <limits>

#include "report/report.h"
#include "view/document.h"
#include "view/format.h"

namespace ridge::view {

/// This view says what limits a kernel, where its samples fell, and what to do about it, in at most
/// so many steps. It leaves out the kernel's notes, which belong with its heading.
Document verdict(const WorkloadReport& workload, const KernelReport& kernel,
                 const NumberFormat& numbers,
                 size_t most_steps = std::numeric_limits<size_t>::max());

}  // namespace ridge::view
