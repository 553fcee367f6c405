#include "collect/nvidia/cupti_collector.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "collect/cupti_places.h"
#include "collect/nvidia/coverage.h"
#include "collect/nvidia/gaps.h"
#include "collect/nvidia/listings.h"
#include "collect/nvidia/pass_runs.h"
#include "collect/nvidia/progress.h"
#include "collect/nvidia/request.h"
#include "collect/nvidia/timeline.h"
#include "collect/scratch_folder.h"

namespace ridge::collect::nvidia {
namespace {

protocol::Method method_of(const RunPlan& plan) {
  using protocol::Method;
  if (plan.replay == Replay::kApplication) return Method::kOnePass;
  if (plan.replay == Replay::kRotation) return Method::kRotation;
  if (!plan.filter.dispatches.empty()) return Method::kReplayEach;
  return plan.replay == Replay::kKernel ? Method::kReplay : Method::kCheapest;
}

protocol::Listings listings_of(const RunPlan& plan) {
  if (!plan.listings && !plan.sampling) return protocol::Listings::kNone;
  const bool is_chosen =
      method_of(plan) != protocol::Method::kCheapest || !plan.filter.kernels.empty();
  return is_chosen ? protocol::Listings::kAll : protocol::Listings::kTop;
}

protocol::Request request_of(const RunPlan& plan) {
  // Counting serialises kernels, which leaves no timeline worth having.
  protocol::Request request{.groups = plan.groups,
                            .method = method_of(plan),
                            .filter = plan.filter,
                            .timeline = plan.timeline && plan.groups.empty(),
                            .listings = listings_of(plan)};
  if (plan.filter.kernels.empty()) request.libraries = plan.libraries;
  // Dispatches are chosen for listings by the times that counting them gives.
  if (plan.sampling) request.groups = {{protocol::kTimeCounter}};
  return request;
}

bool has_pass(std::span<const ProcessLog> logs, int32_t pass) {
  return std::ranges::any_of(logs,
                             [&](const ProcessLog& log) { return log.passes.contains(pass); });
}

/// The executions of one application, up to the first that fails.
struct Executions {
  const Command& application;
  const RunPlan& plan;
  /// Only of those that recorded a dispatch.
  std::vector<std::vector<ProcessLog>> logs;
  Ending ending;
  Listings listings;
  bool has_failed_again = false;

  /// Returns whether the application succeeded.
  bool add(const protocol::Request& request);
  void add_planned();
  Execution join(std::span<const Gpu> gpus) const {
    return join_executions(logs, gpus, plan.replay == Replay::kApplication);
  }
  /// The first execution is whole without this one, so a program that cannot run twice loses
  /// nothing. Returns whether it ran.
  bool add_further(std::string purpose, const protocol::Request& request);
};

bool Executions::add(const protocol::Request& request) {
  const ScratchFolder folder;
  write_file(folder.path() / protocol::kRequestFile, json_text(json::value_from(request)));
  const std::string library = collector_library().string();
  Command command = application;
  command.environment["CUDA_INJECTION64_PATH"] = library;
  if (request.timeline) command.environment["NVTX_INJECTION64_PATH"] = library;
  command.environment[protocol::kFolderVariable] = folder.path().string();
  std::jthread progress = watch_progress(folder.path(), plan.show_progress);
  ending = run_to_end(command);
  progress = {};
  std::vector<ProcessLog> recorded = read_process_logs(folder.path());
  if (!ending.is_success() && !has_dispatches(recorded)) return false;
  require_measurements(recorded, command.arguments.front());
  if (request.listings != protocol::Listings::kNone) {
    listings = to_listings(recorded, folder.path());
  }
  logs.push_back(std::move(recorded));
  return ending.is_success();
}

void Executions::add_planned() {
  protocol::Request request = request_of(plan);
  if (request.method != protocol::Method::kOnePass || plan.groups.empty()) {
    add(request);
    return;
  }
  // The first execution gives the times. How many passes there are shows in the second.
  bool goes_on = add({});
  while (goes_on) goes_on = add(request) && has_pass(logs.back(), ++request.pass);
}

bool Executions::add_further(std::string purpose, const protocol::Request& request) try {
  if (!ending.is_success() || has_failed_again || !plan.before_running_again) return false;
  plan.before_running_again(std::move(purpose));
  Executions further{application, plan};
  has_failed_again = true;
  if (!further.add(request)) return false;
  has_failed_again = false;
  logs.push_back(std::move(further.logs.front()));
  std::erase_if(further.listings.kernels, [&](const Listing& one) {
    return std::ranges::count(listings.kernels, one.kernel, &Listing::kernel) > 0;
  });
  listings.add(std::move(further.listings));
  return true;
} catch (const InputError&) {
  return false;
}

/// Whether enough of what was counted has only the times that counting has lengthened.
bool needs_timing_again(std::span<const ShapeMeasurements> shapes) {
  constexpr double kShareThatMatters = 0.05;
  double counted_time = 0;
  double lengthened_time = 0;
  for (const ShapeMeasurements& shape : shapes) {
    if (!shape.series.empty()) counted_time += shape.total_time;
    if (shape.reads_long()) lengthened_time += shape.total_time;
  }
  return lengthened_time > kShareThatMatters * counted_time;
}

/// Runs the application again where the first execution left too much undone, and joins anew.
std::vector<ShapeMeasurements> complete_measurements(Executions& executions, Execution& execution,
                                                     std::span<const Gpu> gpus) {
  const RunPlan& plan = executions.plan;
  std::vector<ShapeMeasurements> shapes = settle_measurements(execution);
  const auto run_again = [&](std::string purpose, const protocol::Request& request) {
    if (!executions.add_further(std::move(purpose), request)) return;
    execution = executions.join(gpus);
    shapes = settle_measurements(execution);
  };

  protocol::Request request = request_of(plan);
  if (request.method == protocol::Method::kCheapest) {
    request.is_second_try = true;
    request.libraries.clear();
    request.filter.kernels = kernels_to_count_again(execution, shapes, plan);
    if (const size_t kernels = request.filter.kernels.size(); kernels > 0) {
      run_again(fmt::format("counting {} that came too seldom", count_of(kernels, "kernel")),
                request);
    }
  }
  if (!plan.has_times && needs_timing_again(shapes)) {
    run_again("timing short kernels that were only counted", {});
  }
  return shapes;
}

}  // namespace

Collected CuptiCollector::run(const Command& application, const RunPlan& plan) {
  Executions executions{application, plan};
  executions.add_planned();
  if (executions.logs.empty()) return {.ending = executions.ending};
  Execution execution = executions.join(gpus_);
  std::vector<ShapeMeasurements> shapes;
  if (!plan.groups.empty()) shapes = complete_measurements(executions, execution, gpus_);

  import::Run timing{.name = "the trace", .role = import::Run::Role::kTiming};
  timing.listings = std::move(executions.listings);
  for (const auto& logs : executions.logs) add_new_notes(timing.notes, describe_gaps(logs));
  std::vector<import::Run> runs;
  if (!plan.groups.empty()) {
    add_new_notes(timing.notes, describe_coverage(execution, shapes, plan));
    if (plan.listings && !has_note(timing.notes, NoteCode::listing_missing)) {
      add_new_notes(timing.notes, describe_unlisted(execution, shapes, plan, timing.listings));
    }
    runs = to_pass_runs(execution, shapes);
  } else if (plan.timeline) {
    timing.timeline = to_timeline(execution, executions.logs.front(), gpus_);
  }
  timing.shapes = std::move(execution.shapes);
  timing.tables.push_back({.samples = std::move(execution.samples)});
  runs.insert(runs.begin(), std::move(timing));
  return {std::move(runs), executions.ending};
}

}  // namespace ridge::collect::nvidia
