#pragma once

// A Collector measures a program on one vendor's GPUs. The types before it plan one run of it.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/file.h"
#include "base/process/process.h"
#include "catalog/catalog.h"
#include "collect/plan/dispatch_filter.h"
#include "import/runs/run.h"
#include "model/device.h"

namespace ridge::collect {

/// A group's counters must be read for the same dispatch. They are spelt as in formulas, and a name
/// that ends in "[]" stands for a value for each L2 channel.
using CounterGroup = std::vector<std::string>;

/// Gives the name of a counter without its channel: "TCC_HIT" for "TCC_HIT[]" and "TCC_HIT[3]".
inline std::string_view event_of(std::string_view counter) {
  return counter.substr(0, counter.find('['));
}

/// Replay says how a kernel gets more counters than the hardware can read at once.
enum class Replay {
  /// Each kernel gets them in the way that costs least.
  kAuto,
  /// The application runs again for each group.
  kApplication,
  /// One dispatch runs again for each group, with memory restored in between.
  kKernel,
  /// Groups take turns across dispatches that do the same work.
  kRotation,
};

struct PcSampling {
  SampleMethod method = SampleMethod::kStochastic;
  /// This is in cycles for stochastic sampling, and microseconds for host traps.
  int64_t interval = 0;

  static PcSampling usual(SampleMethod method) {
    return {method, method == SampleMethod::kStochastic ? 1 << 20 : 512};
  }
};

/// A TraceTarget names one dispatch for a thread trace.
struct TraceTarget {
  std::string kernel;
  Launch launch;
  /// This counts from 1 among the dispatches of the same code on one GPU of one process. Kernels of
  /// one name are taken for the same code if their registers agree.
  int64_t number = 1;
};

/// A thread trace follows the waves of one compute unit in each shader engine that it watches.
struct ThreadTracing {
  /// A small grid may miss those units, so each attempt casts a wider net or another.
  enum class Reach { kOneEngine, kAllEngines, kFirstUnits };

  std::vector<TraceTarget> targets;
  Reach reach = Reach::kOneEngine;
};

/// An Attachment names a running process to measure instead of starting one.
struct Attachment {
  int64_t pid = 0;
  /// If this is unset, the user detaches.
  std::optional<int64_t> duration_ms;
};

/// A RunPlan says what one run of the application is to measure. Every dispatch is timed anyway.
struct RunPlan {
  /// A run that only traces has none. Under Multiplexing::kRotation they take turns in this order,
  /// dispatch by dispatch, and may repeat.
  std::vector<CounterGroup> groups;
  Replay replay = Replay::kAuto;
  DispatchFilter filter;
  /// The run also records copies, runtime calls and marker ranges.
  bool timeline = false;
  /// A run never both samples and counts.
  std::optional<PcSampling> sampling;
  std::optional<Attachment> attachment;
  /// If set, a collector may run the application once more, after calling this with the purpose.
  std::function<void(std::string)> before_running_again;
  /// An earlier run has timed the dispatches.
  bool has_times = false;
  /// These globs match the kernels of libraries.
  std::vector<std::string> libraries;
  /// Such a run measures nothing else.
  std::optional<ThreadTracing> thread_trace;
  /// A collector that can do so while it counts measures the instructions of the top kernels.
  bool listings = false;
  /// The run also finds out whether the program's kernels could be replayed safely.
  bool surveys_replay = false;
  /// Any thread may call this with what the user should know before the run has ended.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  std::function<void(const std::string&)> show_progress = [](const std::string&) {};
};

/// Multiplexing says what a collector does with several groups in one run.
enum class Multiplexing {
  /// It takes only one, which fits the hardware.
  kNone,
  /// Each fits the hardware, and they take turns over all that one process launches on one GPU.
  kRotation,
  /// They are a metric's counters each, and it finds its own way to give every kernel all.
  kAutomatic,
};

/// Collected holds what the application gave, however it ended.
struct Collected {
  /// This is empty only if it failed before any dispatch was recorded.
  std::vector<import::Run> runs;
  Ending ending;
  /// If a survey found replay safe, one pass over all dispatches would take this share of a run.
  std::optional<double> replay_pass_cost;
};

/// Each vendor's tools are reached through this interface.
class Collector {
 public:
  virtual ~Collector() = default;

  /// Gives the model of GPU that a program will see, which is known before anything runs.
  virtual const Device& device() const = 0;

  virtual Multiplexing multiplexing() const { return Multiplexing::kAutomatic; }

  /// Says whether a collector that is not automatic takes Replay::kKernel, for groups that each fit
  /// the hardware.
  virtual bool replays_kernels() const { return false; }

  /// Returns false if it is known before any run that a counter cannot be read.
  virtual bool has_counter(std::string_view /*name*/) const { return true; }

  /// Throws a UsageError if a plan asks for what this collector cannot do on any program.
  virtual void check(const RunPlan& plan) const;

  /// Runs the application once, to its end. The result holds only what was really measured, with
  /// notes on the rest; build_recording joins the results of several calls.
  virtual Collected run(const Command& application, const RunPlan& plan) = 0;

  /// A collector that runs a vendor's profiler shows each call of it to this function, with the
  /// folder of its files, before it reads them.
  using RawFileViewer = std::function<void(const Command&, const Ending&, const fs::path&)>;
  virtual void show_raw_files(const RawFileViewer& /*viewer*/) {}
};

struct Machine;

/// Gives the first visible GPU whose counters Ridge can plan, which passes over integrated
/// graphics; or else the first. There must be one.
Device profiled_device(const Machine& machine, const Catalog& catalog);

/// Gives the collector for a machine that has passed require_ready.
std::unique_ptr<Collector> open_collector(const Machine& machine, const Catalog& catalog);

}  // namespace ridge::collect
