#pragma once

#include <cstdint>

#include "report/report.h"
#include "store/postgres/connection.h"

namespace ridge::store {

/// Loads all of a report but its metrics: the system, kernels, verdicts, notes and rooflines.
void copy_results(PostgresConnection& connection, int64_t import_id, const WorkloadReport& report);

}  // namespace ridge::store
