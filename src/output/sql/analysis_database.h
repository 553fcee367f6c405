#pragma once

#include <string_view>

#include "catalog/definitions.h"
#include "output/sql/sqlite_file.h"
#include "report/report.h"

namespace ridge {

/// Fills an empty file with the database that ROCm Optiq opens. The report must have whole tables,
/// every dispatch and the overall values. `program` names the writer and its version.
void write_analysis_database(const Report& report, const OptiqNames& names,
                             std::string_view program, SqliteFile& file);

}  // namespace ridge
