#pragma once

#include <cstdint>
#include <vector>

#include "base/io/file.h"
#include "import/read_options.h"
#include "import/runs/run.h"

namespace ridge::import {

/// Reads a CSV file of counters, wide or long. Throws an InputError if it has no dispatch.
std::vector<Run> read_counter_file(const fs::path& path, const ReadContext& context);

uint64_t total_size(const std::vector<fs::path>& files);

}  // namespace ridge::import
