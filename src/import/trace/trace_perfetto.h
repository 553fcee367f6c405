#pragma once

#include "import/rocprofv3/raw_file.h"

namespace ridge::import {

/// A Perfetto trace by rocprofv3, `rocpd convert` or Ridge. Another program's holds no dispatches.
RawFile read_perfetto_trace(const fs::path& path, ReadMonitor& monitor);

}  // namespace ridge::import
