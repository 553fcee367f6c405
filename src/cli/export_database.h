#pragma once

#include <span>
#include <vector>

#include "cli/query_flags.h"

namespace ridge {

/// `analyze --output-format db`: writes the analysis database to `path`, or under a new name in the
/// current folder if that is empty, and prints where it is. Replaces none of the `inputs`.
void export_database(const std::vector<Job>& jobs, const QueryFlags& flags, Query query,
                     const Catalog& catalog, fs::path path, std::span<const fs::path> inputs);

}  // namespace ridge
