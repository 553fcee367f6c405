#pragma once

#include <string>
#include <vector>

#include "analysis/loaded_workloads.h"
#include "analysis/query.h"
#include "base/file.h"
#include "catalog/catalog.h"
#include "import/discovery.h"
#include "output/text/options.h"
#include "report/report.h"

namespace CLI {
class App;
}

namespace ridge {

/// The flags that every command which reads a workload takes: what to look at, and how to write
/// its numbers.
class QueryFlags {
 public:
  void add_to(CLI::App& command);
  void add_anonymize_flag(CLI::App& command);
  /// Lets -k, -d and --gpu-id be given once for each of the command's paths, in their order.
  /// query() then leaves that filter out, and analyze() gives each job its own.
  void allow_filters_per_path(const std::vector<std::string>& paths) { paths_ = &paths; }

  /// Throws a UsageError for a value that makes no sense.
  Query query() const;
  TextOptions text_options() const;
  Catalog catalog() const { return Catalog({catalog_files_.begin(), catalog_files_.end()}); }

  /// Analyses the jobs, showing progress.
  Report analyze(const std::vector<Job>& jobs, const Query& query, const Catalog& catalog) const;
  /// Reads the jobs for many analyses, showing progress.
  LoadedWorkloads load(const std::vector<Job>& jobs, const Catalog& catalog) const;

  bool quiet() const { return quiet_; }
  bool anonymous() const { return anonymous_; }
  /// Whether the user said how many kernels to show.
  bool limits_kernels() const { return listed_kernels_.has_value(); }

 private:
  /// One appearance of a flag on the command line.
  struct Use {
    size_t paths_before = 0;
    std::vector<std::string> values;
  };
  using Uses = std::vector<Use>;

  bool is_per_path(const Uses& uses) const;
  /// Sets the filters that hold for all paths, or with `path` those that are its own.
  void set_filters(Query& query, std::optional<size_t> path) const;

  const std::vector<std::string>* paths_ = nullptr;
  Uses kernels_;
  Uses dispatches_;
  Uses gpus_;
  std::vector<std::string> nicknames_;
  std::vector<std::string> group_by_;
  std::string normalization_{kNormalizations.front().name};
  std::vector<std::string> corrections_;
  std::optional<int64_t> roof_device_;
  std::vector<std::string> catalog_files_;
  std::string time_unit_;
  std::optional<int> decimals_;
  std::optional<size_t> listed_kernels_;
  bool quiet_ = false;
  bool anonymous_ = false;
  /// Numbers the workloads over all calls of analyze().
  mutable size_t anonymized_ = 0;
};

/// The jobs of all the paths.
std::vector<Job> find_all_jobs(const std::vector<std::string>& paths);

}  // namespace ridge
