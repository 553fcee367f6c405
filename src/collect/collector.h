#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/process.h"
#include "import/run.h"
#include "model/device.h"

namespace ridge {

/// Counters that must be read for the same launch, spelt as the vendor spells them.
using CounterGroup = std::vector<std::string>;

/// What one execution of the application is to measure. Every launch is timed in any case.
struct RunPlan {
  /// None for tracing only. With several, the collector gives each kernel all of them as its
  /// vendor allows: by replaying a launch, or by letting the groups take turns.
  std::vector<CounterGroup> groups;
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
