#pragma once

#include <optional>
#include <vector>

#include "analysis/checks/device_check.h"
#include "analysis/kernel_names.h"
#include "analysis/program/launch_choice.h"
#include "analysis/timeline/gaps.h"
#include "analysis/timeline/marker_times.h"
#include "query/query.h"
#include "report/timeline.h"

namespace ridge::analysis {

/// A TimelineAnalysis reads a job's timelines, rank by rank. Only the filter on GPUs applies: a GPU
/// is no less busy for a kernel being of no interest. The query and the device must outlive it.
class TimelineAnalysis {
 public:
  TimelineAnalysis(const Query& query, const CheckedDevice& device)
      : query_(query), device_(device) {}

  /// Also sets which of its dispatches and copies are in the timed steps.
  DispatchMarkers add(const Recording& recording, TimedWork& timed);
  /// Gives nothing if no rank had a timeline with a kernel.
  std::optional<TimelineReport> finish(const KernelNames& names) &&;

 private:
  void check_times(const Recording& recording);
  void measure_gpu(const GpuOperations& operations, const HostSide& host, TimedWork& timed,
                   GpuTimeline& report) const;
  void add_calls(const Timeline& timeline, const HostCalls& calls);

  const Query& query_;
  const CheckedDevice& device_;
  TimelineReport report_;
  /// For each of the report's GPUs, the trace holds this percentage of its rank's dispatches.
  std::vector<double> recorded_;
  /// This sums the lengths of all events of all ranks.
  double total_ns_ = 0;
  Names call_names_;
  MarkerTimes marker_times_;
};

}  // namespace ridge::analysis
