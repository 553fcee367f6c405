#pragma once

// An Execution joins what the processes of one run of the application recorded on NVIDIA's GPUs.

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "collect/nvidia/discovery.h"
#include "collect/nvidia/process_log.h"
#include "import/runs/run.h"

namespace ridge::collect::nvidia {

/// A Turn holds the counters that one dispatch gave: those of one pass, or all if it was replayed.
struct Turn {
  /// This indexes Execution::samples.
  size_t sample = 0;
  int32_t pass = protocol::kEveryPass;
  /// This is equal for turns that are meant to add up to one measurement.
  int64_t series = 0;
  /// This is empty if counting failed.
  std::map<std::string, double> values;

  /// This is kAbsent in a pass that cannot count it.
  double duration() const;
};

/// An Execution holds the dispatches of all its processes, with their counters.
struct Execution {
  Shapes shapes;
  /// These go process by process, in the order of their logs. Counted ones have no times.
  std::vector<import::Sample> samples;
  /// These shapes were launched other than by a graph.
  std::set<uint32_t> direct_shapes;
  std::vector<Turn> turns;
  /// These samples have no times either, since rehearsals left the caches cold for them. Each has
  /// the time of an earlier dispatch like it.
  std::map<size_t, double> rehearsed;
  /// These are the times of each shape's dispatches in a further execution, which counted nothing.
  std::map<uint32_t, std::vector<double>> times_again;
  /// This lists the counters of each pass, as ProcessLog::passes does.
  std::map<int32_t, std::vector<std::string>> passes;

  /// So many turns make a series complete. It is 0 unless passes took turns.
  size_t pass_count() const { return passes.size() - passes.count(protocol::kEveryPass); }
};

/// Gives the number of a process's GPU among `gpus`.
int64_t gpu_number(uint32_t ordinal, const ProcessLog& log, std::span<const Gpu> gpus);

/// The dispatches are those of the first execution, and the nth dispatch of a shape in another is
/// taken for the nth in the first. The others may have counted one pass each of the same
/// dispatches, or series of their own; or nothing, and then give only their times.
Execution join_executions(std::span<const std::vector<ProcessLog>> executions,
                          std::span<const Gpu> gpus, bool is_one_pass_each);

}  // namespace ridge::collect::nvidia
