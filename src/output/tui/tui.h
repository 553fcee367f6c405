#pragma once

#include <functional>

#include "analysis/loaded_workloads.h"
#include "output/text/options.h"

namespace ridge {

/// Takes over the terminal until the user quits. `start` has the command line's filters and choice
/// of tables. Where there is no terminal, it throws a UsageError before it calls `load`.
void run_tui(const std::function<LoadedWorkloads()>& load, const Catalog& catalog,
             const Query& start, const TextOptions& options);

}  // namespace ridge
