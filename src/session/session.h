#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "import/discovery.h"
#include "query/criteria.h"
#include "query/query.h"
#include "query/resource_query.h"
#include "report/comparison.h"
#include "report/events.h"
#include "report/explanation.h"
#include "report/machine.h"
#include "report/report.h"
#include "report/run_table.h"

namespace ridge::session {

/// Names a workload, or a folder that holds several.
struct Input {
  std::string path;
  /// Its filters are added to those of every query, for this path alone.
  Selection selection;
};

struct Options {
  /// These hold the user's own metrics, panels and rules.
  std::vector<fs::path> catalog_files;
  Ids ids = Ids::kOwn;
  Overrides overrides;
  /// Every answer then leaves out users, hosts, paths and the command line.
  bool anonymous = false;
  /// This is called before files are read. What it returns is dropped once they are.
  std::function<import::ShowJobProgress()> begin_progress;
};

struct Workload {
  std::string name;
  import::Job job;
  /// This is the place of the input in which it was found.
  size_t input = 0;
  /// These are empty unless the session is loaded.
  std::vector<Recording> ranks;
};

/// Holds one run's dispatches in time, with all that is needed to label them.
struct Trace {
  Recording recording;
  /// Each of the recording's shapes is here with its registers repaired.
  std::vector<Launch> launches;
  WorkloadReport report;
};

/// Is the one way into the analysis, so that no two front ends can disagree. It opens workloads,
/// and answers with values that own their data; a Comparison points only into the two reports that
/// it keeps alive. Any thread may ask.
///
/// An answer throws a UsageError if its query selects nothing or names what the chip lacks.
class Session {
 public:
  /// Finds the workloads, and reads none. Each answer then reads just the counters that it needs,
  /// one rank at a time. Until they are read, raw files of unrelated runs count as one workload.
  Session(std::vector<Input> inputs, Options options);

  /// Gives a session that keeps every counter in memory, for a front end that asks many times.
  Session loaded() const { return loaded(workloads_); }
  Session loaded(size_t workload) const { return loaded({&workloads_.at(workload), 1}); }

  const Catalog& catalog() const { return *catalog_; }
  size_t size() const { return workloads_.size(); }
  const Workload& operator[](size_t workload) const { return workloads_.at(workload); }
  std::vector<fs::path> paths() const;
  /// Throws a UsageError if that input holds several.
  size_t sole_workload_of(size_t input) const;
  /// Describes a workload's GPU without reading its counters.
  GpuReport gpu(size_t workload) const;
  /// Lists the ids that Selection::gpus can have. The session must be loaded.
  std::vector<int64_t> gpu_ids(size_t workload) const;

  Report report(const Query& query) const;
  WorkloadReport report(size_t workload, const Query& query) const;
  /// Lists the entries, and lays out the chosen tables with all channels, but measures nothing.
  WorkloadReport outline(size_t workload, Query query) const;
  /// Gives the longest entries their verdicts and places on the roofline, and has no other tables.
  WorkloadReport overview(size_t workload, Query query) const;
  /// Measures the entry with this KernelReport::id, or its parts if the query groups more finely.
  WorkloadReport measure(size_t workload, std::string_view entry, Query query) const;
  /// Explains a metric with the values that went into it for each selected entry.
  Explanation explain(size_t workload, std::string_view metric, Query query) const;
  /// Gives the listings of the selected kernels. Throws an InputError if none has one.
  SourceReport source(size_t workload, Query query) const;
  /// Reads the session's one workload whole. Throws unless that is one rank with times. If the
  /// query names no block, kernels get their shares of the chip's peaks.
  Trace trace(Query query) const;

  // For these three the session must be loaded, and no filter applies.

  bool has_listings(size_t workload) const;
  /// Gives the traced waves of one of the workload's listings.
  std::vector<Wave> waves(size_t workload, const KernelSource& source) const;
  /// Gives every event of one rank's timeline. Throws a UsageError if that has none.
  TraceEvents events(size_t workload, std::optional<int64_t> rank) const;

  /// The query's tables are set side by side.
  Comparison compare(Both<size_t> workloads, const Query& query, const Criteria& criteria) const;
  /// These two are the halves of compare(). The first takes nearly all the time, and its result
  /// serves every query that differs only in Selection::kernels.
  WorkloadPair measure_to_compare(Both<size_t> workloads, const Query& query,
                                  const Criteria& criteria) const;
  Comparison compare(const WorkloadPair& measured, const Query& query,
                     const Criteria& criteria) const;
  /// Compares each later one of two or more workloads with the first.
  RunTable compare_runs(std::span<const size_t> workloads, const Query& query,
                        const Criteria& criteria) const;
  /// Compares one kernel of each, given by KernelReport::index. No other is measured.
  Comparison compare_kernels(Both<size_t> workloads, Both<size_t> kernels, Query query) const;
  /// Compares each later workload with the first.
  std::vector<Comparison> compare_with_first(const Query& query) const;

 private:
  Session loaded(std::span<const Workload> workloads) const;
  std::vector<WorkloadPair> measure_each(std::span<const size_t> workloads, const Query& query,
                                         const Criteria& criteria,
                                         const Both<std::vector<std::string>>& kernels = {}) const;
  std::vector<WorkloadReport> analyze(size_t first, size_t count, const Query& query) const;
  std::vector<WorkloadReport> analyze(const Workload& workload, Query query) const;
  std::vector<WorkloadReport> analyze_to_compare(size_t first, size_t count, Query query) const;
  /// Throws a UsageError if the workload turned out to be several.
  WorkloadReport sole(size_t workload, std::vector<WorkloadReport> reports) const;
  /// Lists the kernels under their recorded names, even in an anonymous session.
  WorkloadReport named_kernels(size_t workload) const;
  static void require_one(std::string_view path, const std::vector<std::string>& names);
  import::ShowJobProgress begin_progress() const;

  std::vector<Input> inputs_;
  Options options_;
  std::shared_ptr<const Catalog> catalog_;
  std::vector<Workload> workloads_;
};

/// Gives the listings of at most so many of the kernels in a compiled file, in the order in which
/// `ridge resources` has them.
SourceReport list_source(const fs::path& binary, const ResourceQuery& query, size_t most,
                         const Options& options);

/// Throws a UsageError if a hypothesis is malformed. This needs no workload.
void validate(const Criteria& criteria);

/// These are for views that are only looked at: they have no way to pair kernels, and decide
/// nothing.
inline const Criteria kSideBySide{.pair_sole_kernels = true};

}  // namespace ridge::session
