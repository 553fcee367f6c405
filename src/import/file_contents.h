#pragma once

#include <optional>
#include <set>
#include <string>

#include "base/io/file.h"

namespace ridge::import {

// What a file is, to judge by what it holds. A file that cannot be read is none of these.

bool is_sqlite_file(const fs::path& file);

/// Whether it is a rocpd database with a name such as `rocpd merge` gives: merged.db.
bool is_rocpd_database(const fs::path& file);

/// The GUIDs of the processes that a rocpd database holds.
std::set<std::string> rocpd_processes(const fs::path& file);

/// The header of a table of dispatches as rocprof v1 and v2 write it, or nothing.
std::optional<std::string> rocprof_table_header(const fs::path& file);

/// For a format that Ridge knows and does not read: a sentence that names it and says what to use.
std::optional<std::string> explain_other_format(const fs::path& file);

}  // namespace ridge::import
