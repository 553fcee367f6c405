#pragma once

#include <cstdint>
#include <span>

#include "report/report.h"
#include "store/postgres/connection.h"

namespace ridge::store {

/// Loads the metrics of one workload. `reports` has one for each of kNormalizations.
void copy_metrics(PostgresConnection& connection, int64_t import_id,
                  std::span<const WorkloadReport> reports);

}  // namespace ridge::store
