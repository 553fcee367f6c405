#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/loaded_workloads.h"
#include "report/explanation.h"

namespace ridge {

/// What the user is looking at.
struct Focus {
  size_t workload = 0;
  std::optional<size_t> baseline;
  /// Indexes the kernels of the workload's listing.
  size_t entry = 0;
  /// Indexes kNormalizations.
  size_t normalization = 0;

  bool operator==(const Focus&) const = default;
};

/// Turns a focus into queries, and keeps the reports that the next key is likely to need.
class Inquiry {
 public:
  /// `start` has the command line's filters and choice of tables. Throws a UsageError if it makes
  /// no sense for some workload. The workloads and the catalog must outlive it.
  Inquiry(const LoadedWorkloads& workloads, const Catalog& catalog, Query start);

  /// Called before an analysis that may take long enough to notice.
  std::function<void()> on_long_wait = [] {};

  size_t workload_count() const { return workloads_.size(); }
  const std::string& name(size_t workload) const { return outlines_[workload].name; }
  Focus first_focus() const;

  /// Its entries by time, the longest of them with verdicts, and its timeline and samples.
  const WorkloadReport& listing(size_t workload);
  size_t entry_count(size_t workload);
  const KernelReport& entry(const Focus& focus);
  /// All kernels beside the baseline's, without tables.
  const Comparison& comparison(const Focus& focus);
  /// The pairs of that comparison that the focused entry is in.
  std::vector<KernelPair> pairs_of_entry(const Focus& focus);

  // These two are valid until they are next called.

  /// The focused entry alone, with one block, or for none the command line's tables.
  const WorkloadReport& measured(const Focus& focus, const std::string& block = "");
  /// The pairs of the focused entry, with those tables.
  const std::vector<KernelPair>& measured_pairs(const Focus& focus);

  Explanation explain(const Focus& focus, const std::string& key);

 private:
  struct Outline {
    std::string name;
    size_t dispatches = 0;
  };
  struct Measured {
    Focus focus;
    std::string block;
    WorkloadReport report;
  };
  struct MeasuredPairs {
    Focus focus;
    std::unique_ptr<const ComparedWorkloads> compared;
    std::vector<KernelPair> pairs;
  };

  Query query_for(const Focus& focus, const std::string& block) const;
  Query without_tables() const;
  WorkloadReport measure(const Focus& focus, Query query);
  bool is_part_of(const KernelReport& part, const KernelReport& entry) const;
  std::vector<KernelPair> pairs_with(const KernelReport& entry, const Comparison& all) const;
  void expect(size_t dispatches) const;

  const LoadedWorkloads& workloads_;
  const Catalog& catalog_;
  Query start_;
  std::vector<Outline> outlines_;
  std::map<size_t, WorkloadReport> listings_;
  std::map<std::pair<size_t, size_t>, std::unique_ptr<const ComparedWorkloads>> comparisons_;
  std::optional<Measured> measured_;
  std::optional<MeasuredPairs> measured_pairs_;
};

}  // namespace ridge
