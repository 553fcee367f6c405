#pragma once

#include "cupti/record_file.h"

namespace ridge::nvidia {

/// Records every kernel that runs from now on, with its times. Kernels still overlap.
/// `file` must last as long as the process.
void start_tracing(RecordFile& file);

/// Writes all launches so far. Those still running lose their times.
void flush_trace();

}  // namespace ridge::nvidia
