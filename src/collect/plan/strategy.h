#pragma once

#include <functional>
#include <optional>
#include <string>

#include "collect/collector.h"
#include "collect/plan/plan.h"
#include "import/runs/recording_builder.h"

namespace ridge::collect {

/// A profile runs a program as often as it must. A Request says what to find out, and how.
struct Request {
  Formulas formulas;
  DispatchFilter filter;
  Replay replay = Replay::kAuto;
  import::JoinBy join_by = import::JoinBy::kGrid;
  /// The profile records copies, runtime calls and markers, in a run without counters.
  bool timeline = false;
  std::optional<PcSampling> sampling;
  bool thread_trace = false;
  std::optional<Attachment> attachment;
  /// The program can run only once now, as under MPI. What that leaves, a later call adds.
  bool one_run = false;
  /// This is as in RunPlan.
  bool listings = false;
};

struct RunNotice {
  /// Runs are numbered from 1.
  size_t number = 0;
  /// The number of runs is unknown until the dispatches are known.
  std::optional<size_t> runs;
  std::string purpose;
  const RunPlan& plan;
};

struct Observer {
  std::function<void(const RunNotice&)> before_run = [](const RunNotice&) {};
  /// This gets all that is measured so far, before each run that might lose it.
  std::function<void(const Recording&)> keep = [](const Recording&) {};
  /// This is told that the program failed or was interrupted. If this returns, no further run is
  /// made, and the result is what was measured until then.
  std::function<void(const Ending&)> stopped = &Ending::require_success;
  /// These are as in RunPlan.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  std::function<void(const std::string&)> show_progress = [](const std::string&) {};
};

/// Runs the application as often as the request needs; docs/internals/collection.md says how.
/// `recording` is an earlier result to complete, or has only the device.
Recording measure(Collector& collector, const Chip& chip, const Command& application,
                  const Request& request, Recording recording, const Observer& observer = {});

}  // namespace ridge::collect
