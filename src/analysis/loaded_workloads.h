#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "analysis/comparison/plan.h"
#include "analysis/job_analysis.h"
#include "analysis/query.h"
#include "catalog/catalog.h"
#include "model/recording.h"
#include "report/comparison.h"
#include "report/report.h"

namespace ridge {

/// A comparison, with the reports that it points into.
struct ComparedWorkloads {
  Both<WorkloadReport> reports;
  Comparison comparison;
};

/// Workloads that stay in memory, for front ends that ask many questions of them. An answer costs
/// time in proportion to the dispatches that it measures, so ask for tables one kernel at a time.
/// Any thread may ask. The catalog must outlive it.
class LoadedWorkloads {
 public:
  struct Options {
    /// Every report is then as anonymize() leaves it.
    bool anonymous = false;
    ShowJobProgress show_progress;
  };

  struct Workload {
    std::string name;
    std::string path;
    std::vector<Recording> ranks;
  };

  /// Reads every counter. Throws an InputError if the jobs hold no workload.
  LoadedWorkloads(const std::vector<Job>& jobs, const Catalog& catalog, const Options& options);

  size_t size() const { return workloads_.size(); }
  const Workload& operator[](size_t workload) const { return workloads_.at(workload); }
  const Catalog& catalog() const { return catalog_; }
  /// What Query::gpus can choose from, in order.
  std::vector<int64_t> gpus(size_t workload) const;

  /// Throws a UsageError for a query that selects nothing, as the command line would.
  WorkloadReport analyze(size_t workload, const Query& query) const;

  /// All kernels that `asked` selects, paired by name.
  std::unique_ptr<const ComparedWorkloads> compare(Both<size_t> workloads,
                                                   const Query& asked) const;
  /// One kernel of each, by KernelReport::index. No other is measured.
  std::unique_ptr<const ComparedWorkloads> compare(Both<size_t> workloads, Both<size_t> kernels,
                                                   Query asked) const;

 private:
  void load(const Job& job, const ShowJobProgress& show_progress);
  std::unique_ptr<const ComparedWorkloads> carry_out(
      const ComparisonPlan& plan, Both<size_t> workloads,
      const Both<std::vector<std::string>>& kernels) const;

  const Catalog& catalog_;
  bool anonymous_;
  std::vector<Workload> workloads_;
};

}  // namespace ridge
