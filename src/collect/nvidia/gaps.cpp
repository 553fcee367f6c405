#include "collect/nvidia/gaps.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/number_text.h"
#include "base/text.h"

namespace ridge::nvidia {
namespace {

using Cause = protocol::Problem::Cause;

constexpr size_t kNameWidth = 60;

/// The distinct details of the problems with one cause.
std::vector<std::string> details_of(std::span<const ProcessLog> logs, Cause cause) {
  std::set<std::string> details;
  for (const ProcessLog& log : logs) {
    for (const protocol::Problem& problem : log.problems) {
      if (problem.cause == cause) details.insert(problem.detail);
    }
  }
  return {details.begin(), details.end()};
}

size_t count_incomplete(std::span<const ProcessLog> logs) {
  return static_cast<size_t>(std::ranges::count(logs, false, &ProcessLog::complete));
}

void note_uncounted_kernels(std::span<const ProcessLog> logs, Notes& notes) {
  struct Coverage {
    bool counted = false;
    bool only_in_graphs = true;
  };
  std::map<std::string_view, Coverage> kernels;
  for (const ProcessLog& log : logs) {
    for (const protocol::Launch& launch : log.launches) {
      Coverage& coverage = kernels[log.kernel_of(launch)];
      const protocol::Sample* sample = log.sample_of(launch);
      coverage.counted |= sample != nullptr && !sample->counters.empty();
      coverage.only_in_graphs &= launch.in_graph;
    }
  }
  std::vector<std::string> in_graphs;
  std::vector<std::string> others;
  for (const auto& [name, coverage] : kernels) {
    if (coverage.counted) continue;
    (coverage.only_in_graphs ? in_graphs : others).push_back(elide(printable(name), kNameWidth));
  }
  if (!in_graphs.empty()) {
    notes.push_back({"graph_not_counted",
                     fmt::format("Timed but not counted, because a launch in a CUDA graph cannot "
                                 "be replayed alone: {}. Turn graphs off to count them.",
                                 list_some(in_graphs))});
  }
  if (!others.empty()) {
    notes.push_back({"kernel_not_counted",
                     fmt::format("Timed but not counted: {}. Collectives are never replayed.",
                                 list_some(others))});
  }
}

/// Counting adds a few microseconds, and restoring memory displaces what the L2 held. Long kernels
/// do not notice, but for the others the reader must know.
void note_replay_overhead(std::span<const ProcessLog> logs, Notes& notes) {
  constexpr uint64_t kShortKernelNs = 50'000;
  std::set<std::string_view> kernels;
  for (const ProcessLog& log : logs) {
    for (const protocol::Launch& launch : log.launches) {
      const protocol::Sample* sample = log.sample_of(launch);
      if (sample != nullptr && sample->duration_ns > 0 && sample->duration_ns < kShortKernelNs) {
        kernels.insert(log.kernel_of(launch));
      }
    }
  }
  if (kernels.empty()) return;
  notes.push_back(
      {"replay_overhead",
       fmt::format("Counted launches of {} took under {}. Counting adds a few us and "
                   "cools the L2, so their rates read low and their times high. Other "
                   "launches are timed undisturbed.",
                   count_of(kernels.size(), "kernel"), brief_duration(kShortKernelNs))});
}

}  // namespace

void require_measurements(std::span<const ProcessLog> logs, std::string_view program) {
  if (!details_of(logs, Cause::kNoPermission).empty()) {
    throw InputError(
        "the NVIDIA driver denies this user the GPU's counters. Run as root (in a container, with "
        "--cap-add SYS_ADMIN), or load the nvidia module with "
        "NVreg_RestrictProfilingToAdminUsers=0");
  }
  if (std::ranges::any_of(logs, [](const ProcessLog& log) { return !log.launches.empty(); })) {
    return;
  }
  if (const auto libraries = details_of(logs, Cause::kNoCupti); !libraries.empty()) {
    throw InputError("cannot load {}. Install CUPTI, and set CUDA_HOME to the toolkit that has it",
                     libraries.front());
  }
  if (const auto failures = details_of(logs, Cause::kOther); !failures.empty()) {
    throw InputError("could not measure {}: {}", program, list_some(failures));
  }
  if (count_incomplete(logs) > 0) {
    throw InputError("{} ended without running its exit handlers, and no launch was recorded",
                     program);
  }
  throw InputError("{} launched no kernel", program);
}

Notes describe_gaps(std::span<const ProcessLog> logs, bool counting) {
  Notes notes;
  if (const size_t incomplete = count_incomplete(logs); incomplete > 0) {
    notes.push_back({"process_cut_short",
                     fmt::format("{} of the {} processes that used CUDA did not finish recording, "
                                 "so launches may be missing. _exit, a signal or a full disk does "
                                 "this.",
                                 incomplete, logs.size())});
  }
  if (!details_of(logs, Cause::kLostLaunches).empty()) {
    notes.push_back({"launches_lost", "CUPTI ran out of buffers, so some launches are missing."});
  }
  if (const auto failures = details_of(logs, Cause::kOther); !failures.empty()) {
    notes.push_back(
        {"collection_failed", fmt::format("Some measurements failed: {}.", list_some(failures))});
  }
  if (const auto counters = details_of(logs, Cause::kUnknownCounter); !counters.empty()) {
    notes.push_back(
        {"counter_unavailable", fmt::format("This GPU does not have {}.", list_some(counters))});
  }
  if (counting) note_uncounted_kernels(logs, notes);
  note_replay_overhead(logs, notes);
  return notes;
}

}  // namespace ridge::nvidia
