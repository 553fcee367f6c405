#pragma once

#include <cstdint>
#include <span>

#include "report/report.h"
#include "store/postgres/connection.h"

namespace ridge::store {

/// This loads a report into the dashboard's tables: system, kernels, verdicts, notes and rooflines.
void copy_results(PostgresConnection& connection, int64_t import_id, const WorkloadReport& report);

/// Loads the metrics of one workload. `reports` has one report for each of kNormalizations.
void copy_metrics(PostgresConnection& connection, int64_t import_id,
                  std::span<const WorkloadReport> reports);

}  // namespace ridge::store
