#pragma once

#include "analysis/checks/device_check.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// This makes facts of one GPU's row of roofline.csv, but for rates far from the data sheet's.
/// `model` has the facts of the whole, unpartitioned GPU. Throws a UsageError if the overrides
/// names no row.
void add_measured_roofs(CheckedDevice& device, const Facts& model, const Overrides& overrides);

/// Tells of the roofs that were not used: of `all`, or else of those that the report would show.
void note_rejected_roofs(const CheckedDevice& device, bool all, WorkloadReport& report);

}  // namespace ridge::analysis
