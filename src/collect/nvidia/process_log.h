#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "collect/nvidia/protocol.h"

namespace ridge::nvidia {

/// What the injected library recorded in one process.
struct ProcessLog {
  std::map<uint32_t, protocol::Gpu> gpus;
  /// Demangled, by id.
  std::map<uint32_t, std::string> kernels;
  /// In the order in which the program made them.
  std::vector<protocol::Launch> launches;
  /// By call.
  std::map<uint32_t, protocol::Sample> samples;
  std::vector<protocol::Problem> problems;
  /// False if the process was killed, skipped its exit handlers or still runs.
  bool complete = false;

  const std::string& kernel_of(const protocol::Launch& launch) const;
  /// Null unless the launch was replayed.
  const protocol::Sample* sample_of(const protocol::Launch& launch) const;
};

/// The logs of all processes, by process id.
std::vector<ProcessLog> read_process_logs(const fs::path& folder);

}  // namespace ridge::nvidia
