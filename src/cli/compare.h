#pragma once

#include <vector>

#include "analysis/query.h"
#include "base/file.h"
#include "catalog/catalog.h"
#include "cli/query_flags.h"
#include "import/discovery.h"
#include "output/text/options.h"

namespace CLI {
class App;
}

namespace ridge {

void add_compare_command(CLI::App& app);

/// Analyses the jobs, and writes as text how each workload compares with the first. `asked` has the
/// user's filters, and the tables to show side by side.
void write_comparisons(const std::vector<Job>& jobs, const QueryFlags& flags, const Query& asked,
                       const Catalog& catalog, const TextOptions& options, File& out);

}  // namespace ridge
