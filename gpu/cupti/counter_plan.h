#pragma once

#include <optional>
#include <span>
#include <vector>

#include "collect/nvidia/request.h"
#include "cupti/counter_config.h"
#include "cupti/record_file.h"

namespace ridge::collect::nvidia {

/// The requested counters on one context's chip: all at once for a replay, or split into passes
/// that can take turns. It records what each configuration holds, and what none can.
class CounterPlan {
 public:
  /// `request` and `file` must outlive this object.
  CounterPlan(CUcontext context, const protocol::Request& request, RecordFile& file);

  const CounterCatalog& catalog() const { return catalog_; }
  const CounterConfig& whole() const { return whole_; }
  /// Each takes one dispatch. Worked out on first use, because that takes hundreds of trials.
  std::span<const CounterConfig> passes();

 private:
  void record(int32_t index, const CounterConfig& config);

  RecordFile& file_;
  CounterCatalog catalog_;
  std::vector<CounterNames> groups_;
  CounterConfig whole_;
  std::optional<std::vector<CounterConfig>> passes_;
};

}  // namespace ridge::collect::nvidia
