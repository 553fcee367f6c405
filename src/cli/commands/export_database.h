#pragma once

#include <span>

#include "session/session.h"

namespace ridge::cli {

/// `analyze --output-format db` writes the analysis database to `path`, or under a new name in the
/// current folder if that is empty, and prints where it is. It replaces none of the `inputs`.
void export_database(const session::Session& session, Query query, fs::path path,
                     std::span<const fs::path> inputs);

}  // namespace ridge::cli
