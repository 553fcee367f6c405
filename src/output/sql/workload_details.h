#pragma once

#include <string>
#include <string_view>

#include "catalog/definitions.h"
#include "report/report.h"

namespace ridge::output {

/// These JSON objects describe a workload to Optiq, which draws the ceilings and lists the others.
struct WorkloadDetails {
  std::string system;
  std::string ceilings;
  std::string configuration;
};

WorkloadDetails workload_details(const WorkloadReport& workload, std::string_view normalization,
                                 const OptiqNames& names);

/// Gives kAbsent if the workload's report has no such metric.
double value_by_key(const WorkloadReport& workload, const KernelReport& kernel,
                    std::string_view key);

}  // namespace ridge::output
