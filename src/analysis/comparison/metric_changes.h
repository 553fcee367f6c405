#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/comparison/request.h"
#include "report/comparison.h"

namespace ridge::analysis {

inline constexpr std::string_view kClockKey = "gpu.clock";

/// MetricChanges lines up the metrics of two workloads by key, since one id means different metrics
/// on different chips. The comparison and the request must outlive it.
class MetricChanges {
 public:
  MetricChanges(const Comparison& comparison, const ComparisonRequest& request);

  /// Sets all that a pair says of metrics and the clock. Its time must be set.
  void fill(KernelPair& pair) const;

 private:
  /// A Key is a metric's key and channel.
  using Key = std::pair<std::string_view, std::optional<int>>;

  std::optional<MetricChange> change_of(const KernelPair& pair, const Key& key) const;
  std::vector<MetricChange> changes_of(const KernelPair& pair,
                                       const std::vector<std::string>& keys) const;
  std::optional<ClockChange> clock_of(const KernelPair& pair) const;
  std::vector<RoofShare> roofs_of(const KernelPair& pair) const;
  std::vector<TableChange> tables_of(const KernelPair& pair) const;

  const Comparison& comparison_;
  const ComparisonRequest& request_;
  std::map<Key, Both<std::optional<size_t>>> quantities_;
};

}  // namespace ridge::analysis
