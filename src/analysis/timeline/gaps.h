#pragma once

#include "analysis/timeline/host_calls.h"
#include "analysis/timeline/markers.h"
#include "analysis/timeline/operations.h"
#include "analysis/timeline/program_steps.h"
#include "catalog/definitions.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// Gaps between kernels are explained from the HostSide, which a recording's GPUs share.
struct HostSide {
  const HostCalls& calls;
  const Markers& markers;
  /// The report counts from this moment.
  int64_t origin = 0;
};

/// Sets the steady span and the longest gaps, whose kernels get their full names.
void measure_gaps(const GpuOperations& operations, const ProgramSteps& steps, const HostSide& host,
                  const Definitions& definitions, GpuTimeline& report);

}  // namespace ridge::analysis
