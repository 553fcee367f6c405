#pragma once

#include <future>
#include <map>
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
  /// Starts that work on another thread. CUPTI's profiler must not be used until it is awaited.
  void plan_passes_ahead();
  /// Waits for that work of all contexts.
  static void await_planning();
  /// This has room for any of the counters of so many dispatches. No Session may be open.
  const std::vector<uint8_t>& empty_data_image(size_t dispatches);

 private:
  std::vector<CounterConfig> divide_into_passes();
  void record(int32_t index, const CounterConfig& config);

  CUcontext context_;
  RecordFile& file_;
  CounterCatalog catalog_;
  std::vector<CounterNames> groups_;
  CounterConfig whole_;
  std::optional<std::vector<CounterConfig>> passes_;
  std::future<std::vector<CounterConfig>> passes_ahead_;
  std::map<size_t, std::vector<uint8_t>> data_images_;
};

}  // namespace ridge::collect::nvidia
