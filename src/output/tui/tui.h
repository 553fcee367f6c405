#pragma once

#include "output/text/options.h"
#include "session/session.h"

namespace ridge::output {

/// The terminal UI runs until the user quits. `start` has the filters and the choice of tables.
/// Where there is no terminal, it throws a UsageError before it reads the workloads.
void run_tui(const session::Session& session, const Query& start, const TextOptions& options);

}  // namespace ridge::output
