#include "collect/nvidia/cupti_collector.h"

#include <algorithm>
#include <utility>

#include "base/ranges.h"
#include "collect/cupti_places.h"
#include "collect/nvidia/coverage.h"
#include "collect/nvidia/gaps.h"
#include "collect/nvidia/pass_runs.h"
#include "collect/nvidia/request_json.h"
#include "collect/nvidia/timeline.h"
#include "collect/scratch_folder.h"

namespace ridge::nvidia {
namespace {

protocol::Method method_of(const RunPlan& plan) {
  using protocol::Method;
  if (plan.replay == Replay::kApplication) return Method::kOnePass;
  if (plan.replay == Replay::kRotation) return Method::kRotation;
  if (!plan.filter.launches.empty()) return Method::kReplayEach;
  return plan.replay == Replay::kKernel ? Method::kReplay : Method::kCheapest;
}

bool has_pass(std::span<const ProcessLog> logs, int32_t pass) {
  return std::ranges::any_of(logs,
                             [&](const ProcessLog& log) { return log.passes.contains(pass); });
}

/// Every execution tends to have the same faults, which are told once.
void append(Notes& notes, Notes more) {
  for (Note& note : more) {
    if (!contains(notes, note.code, &Note::code)) notes.push_back(std::move(note));
  }
}

}  // namespace

CuptiCollector::CuptiCollector(std::vector<Gpu> gpus) : gpus_(std::move(gpus)) {}

std::vector<ProcessLog> CuptiCollector::execute(Command application,
                                                const protocol::Request& request) const {
  const ScratchFolder folder;
  write_file(
      folder.path() / protocol::kRequestFile,
      nlohmann::json(request).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  const std::string library = collector_library().string();
  application.environment["CUDA_INJECTION64_PATH"] = library;
  if (request.timeline) application.environment["NVTX_INJECTION64_PATH"] = library;
  application.environment[protocol::kFolderVariable] = folder.path().string();
  run_to_success(application);
  std::vector<ProcessLog> logs = read_process_logs(folder.path());
  require_measurements(logs, application.arguments.front());
  return logs;
}

std::vector<std::vector<ProcessLog>> CuptiCollector::execute_all(const Command& application,
                                                                 const RunPlan& plan) const {
  // Counting serialises kernels, which leaves no timeline worth having.
  protocol::Request request{.groups = plan.groups,
                            .method = method_of(plan),
                            .filter = plan.filter,
                            .timeline = plan.timeline && plan.groups.empty()};
  std::vector<std::vector<ProcessLog>> executions;
  if (request.method != protocol::Method::kOnePass || plan.groups.empty()) {
    executions.push_back(execute(application, request));
    return executions;
  }
  // The first execution gives the times. How many passes there are shows in the second.
  executions.push_back(execute(application, {}));
  do {
    executions.push_back(execute(application, request));
  } while (has_pass(executions.back(), ++request.pass));
  return executions;
}

std::vector<Run> CuptiCollector::run(const Command& application, const RunPlan& plan) {
  const std::vector<std::vector<ProcessLog>> executions = execute_all(application, plan);
  Execution execution = join_executions(executions, gpus_);
  Run timing{.name = "the trace", .role = Run::Role::kTiming};
  for (const std::vector<ProcessLog>& logs : executions) append(timing.notes, describe_gaps(logs));

  std::vector<Run> runs;
  if (!plan.groups.empty()) {
    const bool keep_all = plan.replay == Replay::kApplication || !plan.filter.launches.empty();
    const std::vector<ShapeMeasurements> shapes = settle_measurements(execution, keep_all);
    append(timing.notes, describe_coverage(execution, shapes, plan));
    runs = to_pass_runs(execution, shapes);
  } else if (plan.timeline) {
    timing.timeline = to_timeline(execution, executions.front(), gpus_);
  }
  timing.shapes = std::move(execution.shapes);
  timing.tables.push_back({.samples = std::move(execution.launches)});
  runs.insert(runs.begin(), std::move(timing));
  return runs;
}

}  // namespace ridge::nvidia
