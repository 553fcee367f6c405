#include "output/text/bare_value.h"

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"

namespace ridge::output {

std::string bare_value(const Report& report, const std::string& key,
                       const view::NumberFormat& numbers) {
  if (report.workloads.size() > 1) {
    throw UsageError("--value needs one workload, and {} were found", report.workloads.size());
  }
  const WorkloadReport& workload = report.workloads.front();
  if (workload.kernels.size() > 1) {
    throw UsageError("--value needs one kernel, and {} are selected; add -k, as in -k 0 for {}",
                     workload.kernels.size(), workload.kernels.front().short_name);
  }
  const std::vector<const ReportRow*> rows = workload.rows();
  if (rows.size() != 1) {
    throw UsageError("--value needs one metric, and {} has {}", key, rows.size());
  }
  const QuantityInfo& quantity = workload.quantities[rows.front()->quantity];
  const Measurement& measurement = workload.kernels.front().measurements[rows.front()->quantity];
  if (!measurement.has_value()) {
    throw InputError(
        "{} has no single value: {}{}", key, numbers.cell(measurement, quantity.dimension).text,
        quantity.lacks.empty() ? "" : "; the workload lacks " + list_some(quantity.lacks));
  }
  std::string text;
  append_exact(text, numbers.scaled(measurement.value, quantity.dimension));
  return text + '\n';
}

}  // namespace ridge::output
