#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process.h"
#include "collect/launch_filter.h"
#include "import/run.h"
#include "model/device.h"

namespace ridge {

/// Counters that must be read for the same launch, spelt as the vendor spells them.
using CounterGroup = std::vector<std::string>;

/// How a kernel gets more counters than the hardware can read at once.
enum class Replay {
  /// The way that costs least for each kernel.
  kAuto,
  /// The application runs again for each group.
  kApplication,
  /// One launch runs again for each group, with memory restored in between.
  kKernel,
  /// Groups take turns across launches that do the same work.
  kRotation,
};

/// What one execution of the application is to measure. Every launch is timed in any case.
struct RunPlan {
  /// None for tracing only.
  std::vector<CounterGroup> groups;
  Replay replay = Replay::kAuto;
  LaunchFilter filter;
  /// Also record copies, runtime calls and marker ranges.
  bool timeline = false;
};

/// Measures programs on one vendor's GPUs.
class Collector {
 public:
  virtual ~Collector() = default;

  /// The model of GPU that a program will see, known before anything runs.
  virtual const Device& device() const = 0;

  /// Runs the application once, to its end. The result holds only what was really measured, with
  /// notes on the rest; build_recording joins the results of several calls.
  virtual std::vector<Run> run(const Command& application, const RunPlan& plan) = 0;
};

/// The collector for this machine's GPUs. Throws an InputError that says why there is none.
std::unique_ptr<Collector> open_collector();

}  // namespace ridge
