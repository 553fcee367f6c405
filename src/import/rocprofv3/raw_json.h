#pragma once

#include "import/rocprofv3/raw_file.h"

namespace ridge::import {

/// PREFIX_results.json, plain or compressed. Another program's JSON holds nothing.
RawFile read_raw_json(const fs::path& path, const ReadContext& context);

}  // namespace ridge::import
