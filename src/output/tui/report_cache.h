#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "session/session.h"

namespace ridge::output {

/// The focus says what the user is looking at, and so which reports the terminal UI needs.
struct Focus {
  size_t workload = 0;
  std::optional<size_t> baseline;
  /// This indexes the kernels of the workload's listing.
  size_t entry = 0;
  /// This indexes kNormalizations.
  size_t normalization = 0;

  bool operator==(const Focus&) const = default;
  /// Goes to its first entry. If it is the baseline, the two change places.
  Focus on_next_workload(size_t workloads) const;
};

/// The cache keeps the session's answers that the next key is likely to need, and waits for them so
/// that the screen can say when one is slow.
class ReportCache {
 public:
  /// The session must be loaded. `start` has the filters and the choice of tables. Throws a
  /// UsageError if it makes no sense for some workload.
  ReportCache(session::Session session, Query start);

  /// This is called, on the asking thread, when an answer is slow to come.
  std::function<void()> on_long_wait = [] {};

  size_t workload_count() const { return session_.size(); }
  const std::string& name(size_t workload) const { return names_[workload]; }
  Focus first_focus() const;
  /// Starts, in the background, the analyses of whole workloads that this focus may need.
  void prepare(const Focus& focus);

  /// Gives its entries by time, the longest of them with verdicts, and its timeline and samples.
  const WorkloadReport& listing(size_t workload);
  size_t entry_count(size_t workload);
  const KernelReport& entry(const Focus& focus);
  /// Sets all kernels beside the baseline's, without tables.
  const Comparison& comparison(const Focus& focus);
  /// Gives the pairs of that comparison that the focused entry is in.
  std::vector<KernelPair> pairs_of_entry(const Focus& focus);

  // These two are valid until they are next called.

  /// Gives the focused entry alone, with one block, or for none the command line's tables.
  const WorkloadReport& measured(const Focus& focus, const std::string& block = "");
  /// Gives the pairs of the focused entry, with those tables.
  const std::vector<KernelPair>& measured_pairs(const Focus& focus);

  Explanation explain(const Focus& focus, const std::string& key);

 private:
  struct Measured {
    Focus focus;
    std::string block;
    WorkloadReport report;
  };
  struct MeasuredPairs {
    Focus focus;
    Comparison comparison;
  };

  Query query_for(const Focus& focus, const std::string& block) const;
  const std::shared_future<WorkloadReport>& start_listing(size_t workload);
  const std::shared_future<Comparison>& start_comparison(const Focus& focus);
  /// Gives the future's value, and calls on_long_wait if that takes long enough to notice.
  decltype(auto) await(auto&& future) const;

  session::Session session_;
  Query start_;
  std::vector<std::string> names_;
  std::map<size_t, std::shared_future<WorkloadReport>> listings_;
  std::map<std::pair<size_t, size_t>, std::shared_future<Comparison>> comparisons_;
  std::optional<Measured> measured_;
  std::optional<MeasuredPairs> measured_pairs_;
};

}  // namespace ridge::output
