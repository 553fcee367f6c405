#pragma once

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

/// The counters that one launch gave: those of one pass, or all if it was replayed.
struct Turn {
  /// Indexes Execution::launches.
  size_t launch = 0;
  int32_t pass = protocol::kEveryPass;
  /// Equal for turns that are meant to add up to one measurement.
  int64_t series = 0;
  /// Empty if counting failed.
  std::map<std::string, double> values;

  /// kAbsent in a pass that cannot count it.
  double duration() const;
};

/// The launches of all the processes of one execution, with their counters.
struct Execution {
  Shapes shapes;
  /// Process by process, in the order of their logs. Those that were counted have no times.
  std::vector<import::Sample> launches;
  /// The shapes that were launched other than by a graph.
  std::set<uint32_t> direct_shapes;
  std::vector<Turn> turns;
  /// The times of each shape's launches in a further execution, which counted nothing.
  std::map<uint32_t, std::vector<double>> times_again;
  /// As ProcessLog::passes.
  std::map<int32_t, std::vector<std::string>> passes;

  /// How many turns make a series complete. 0 unless passes took turns.
  size_t pass_count() const { return passes.size() - passes.count(protocol::kEveryPass); }
};

/// The number of a process's GPU among `gpus`.
int64_t gpu_number(uint32_t ordinal, const ProcessLog& log, std::span<const Gpu> gpus);

/// The launches are those of the first execution. Any others ran the application again for one pass
/// each, and the nth launch of a shape in them is taken for the nth in the first; or for none,
/// and then give only their times.
Execution join_executions(std::span<const std::vector<ProcessLog>> executions,
                          std::span<const Gpu> gpus);

}  // namespace ridge::collect::nvidia
