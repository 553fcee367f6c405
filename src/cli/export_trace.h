#pragma once

#include <vector>

#include "cli/query_flags.h"

namespace ridge {

/// `analyze --output-format perfetto`: writes the one timeline that the jobs hold to `path`, or to
/// standard output if that is empty. Without blocks in the query, kernels carry those of block 2.
void export_trace(const std::vector<Job>& jobs, const QueryFlags& flags,
                  const std::vector<std::string>& blocks, const fs::path& path);

}  // namespace ridge
