#include "collect/amd/second_rocm.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <map>

#include "base/parallel.h"
#include "base/process/process_group.h"

namespace ridge::collect::amd {
namespace {

constexpr std::string_view kUseOwnRocm = "Set ROCPROF to bin/rocprofv3 of the program's ROCm";

/// Names two copies of a library that a process can have only once, or gives nothing.
std::string doubled_library(pid_t process) {
  std::map<std::string_view, std::string> first_copies;
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    for (const std::string_view library : {"/libamd_comgr.so", "/librocprofiler-sdk.so"}) {
      if (line.find(library) == std::string::npos) continue;
      const std::string path = line.substr(line.find('/'));
      const std::string& first = first_copies.try_emplace(library, path).first->second;
      if (first != path) return fmt::format("{} and {}", first, path);
    }
  }
  return {};
}

}  // namespace

std::jthread watch_for_second_rocm(std::function<void(const std::string&)> warn) {
  return std::jthread([warn = std::move(warn)](const std::stop_token& stop) {
    // Libraries are loaded early, and a look at a process's memory map holds it up a little.
    constexpr std::chrono::milliseconds kLongestPause{16'000};
    for (std::chrono::milliseconds pause{500}; sleep_unless_stopped(pause, stop);
         pause = std::min(2 * pause, kLongestPause)) {
      for (const pid_t process : group_descendants()) {
        const std::string copies = doubled_library(process);
        if (copies.empty()) continue;
        warn(fmt::format(
            "process {0} has loaded two ROCms, in {1}. That can abort it, and rocprofv3 may then "
            "hang; if so, run: kill -KILL {0}. {2}",
            process, copies, kUseOwnRocm));
        return;
      }
    }
  });
}

void explain_early_abort(const Rocm& rocm, Ending& ending) {
  // A script passes the signal on as its status.
  const std::string as_status = fmt::format("status {}", 128 + SIGABRT);
  if (ending.signal != SIGABRT && !ending.failure.ends_with(as_status)) return;
  ending.failure += fmt::format(
      ". If it printed 'registered more than once', 'ROCPROFILER_REGISTER_LIBRARY is already set' "
      "or 'CONFIGURATION_LOCKED', it loaded another ROCm than that of {}. {}",
      rocm.rocprofv3.native(), kUseOwnRocm);
}

}  // namespace ridge::collect::amd
