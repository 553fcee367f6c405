#include "collect/nvidia/cupti_collector.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/error.h"
#include "collect/nvidia/dispatches.h"
#include "collect/nvidia/gaps.h"
#include "collect/nvidia/process_log.h"
#include "collect/nvidia/protocol.h"
#include "collect/scratch_folder.h"

namespace ridge::nvidia {
namespace {

fs::path find_library() {
  fs::path library = executable_path().parent_path().parent_path() / "lib/ridge/libridge_cupti.so";
  if (!fs::exists(library)) {
    throw InputError(
        "this Ridge has no NVIDIA collector ({} is missing). Build it where CUDA 13 and CUPTI are "
        "installed",
        library.string());
  }
  return library;
}

/// A workload describes one device, and its peaks would be wrong for any other.
void require_one_model(const std::vector<Gpu>& gpus) {
  const Device& first = gpus.front().device;
  for (const Gpu& gpu : gpus) {
    if (gpu.device.arch == first.arch && gpu.device.facts == first.facts) continue;
    throw InputError(
        "the visible GPUs differ ({}, {}). Set CUDA_VISIBLE_DEVICES to GPUs of one model",
        first.detail("product_name"), gpu.device.detail("product_name"));
  }
}

protocol::Request to_request(const RunPlan& plan) {
  std::set<std::string> counters;
  for (const CounterGroup& group : plan.groups) counters.insert(group.begin(), group.end());
  return {{counters.begin(), counters.end()}};
}

}  // namespace

CuptiCollector::CuptiCollector(std::vector<Gpu> gpus)
    : gpus_(std::move(gpus)), library_(find_library()) {
  require_one_model(gpus_);
}

std::vector<Run> CuptiCollector::run(const Command& application, const RunPlan& plan) {
  const ScratchFolder folder;
  write_file(folder.path() / protocol::kRequestFile, nlohmann::json(to_request(plan)).dump());
  Command command = application;
  command.environment["CUDA_INJECTION64_PATH"] = library_.string();
  command.environment[protocol::kFolderVariable] = folder.path().string();
  run_to_success(command);

  const std::vector<ProcessLog> logs = read_process_logs(folder.path());
  require_measurements(logs, application.arguments.front());
  const bool counting = !plan.groups.empty();
  std::vector<Run> runs = to_runs(logs, gpus_);
  for (Run& run : runs) run.role = counting ? Run::Role::kCounting : Run::Role::kTiming;
  std::ranges::move(describe_gaps(logs, counting), std::back_inserter(runs.front().notes));
  return runs;
}

}  // namespace ridge::nvidia
