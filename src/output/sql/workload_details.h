#pragma once

#include <string>
#include <string_view>

#include "catalog/definitions.h"
#include "report/report.h"

namespace ridge::output {

/// The flat JSON objects of compute_workload. Optiq draws the ceilings, and lists the other two.
struct WorkloadDetails {
  std::string system;
  std::string ceilings;
  std::string configuration;
};

WorkloadDetails workload_details(const WorkloadReport& workload, std::string_view normalization,
                                 const OptiqNames& names);

/// kAbsent if the workload's report has no such metric.
double value_by_key(const WorkloadReport& workload, const KernelReport& kernel,
                    std::string_view key);

}  // namespace ridge::output
