#pragma once

#include <string_view>

#include "base/io/file.h"
#include "catalog/definitions.h"
#include "report/report.h"

namespace ridge::output {

/// This writes the database that ROCm Optiq opens. The report must have whole tables, every
/// dispatch and the overall values. `program` names the writer and its version. The new file at
/// `staged` has neither a journal nor locks, so it must be out of sight; an InputError calls it
/// `target`.
void write_analysis_database(const Report& report, const OptiqNames& names,
                             std::string_view program, const fs::path& staged,
                             const fs::path& target);

}  // namespace ridge::output
