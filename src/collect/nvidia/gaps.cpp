#include "collect/nvidia/gaps.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace ridge::collect::nvidia {
namespace {

using Cause = protocol::Problem::Cause;

/// The distinct details of the problems with one cause.
std::vector<std::string> details_of(std::span<const ProcessLog> logs, Cause cause) {
  std::set<std::string> details;
  for (const ProcessLog& log : logs) {
    for (const ProcessLog::Problem& problem : log.problems) {
      if (problem.cause == cause) details.insert(problem.detail);
    }
  }
  return {details.begin(), details.end()};
}

size_t count_incomplete(std::span<const ProcessLog> logs) {
  return static_cast<size_t>(std::ranges::count(logs, false, &ProcessLog::complete));
}

}  // namespace

bool has_dispatches(std::span<const ProcessLog> logs) {
  return std::ranges::any_of(logs, [](const ProcessLog& log) { return !log.dispatches.empty(); });
}

void require_measurements(std::span<const ProcessLog> logs, std::string_view program) {
  if (!details_of(logs, Cause::kNoPermission).empty()) {
    throw InputError(
        "the NVIDIA driver denies this user the GPU's counters. Run as root (in a container, with "
        "--cap-add SYS_ADMIN), or load the nvidia module with "
        "NVreg_RestrictProfilingToAdminUsers=0");
  }
  if (has_dispatches(logs)) return;
  if (const auto libraries = details_of(logs, Cause::kNoCupti); !libraries.empty()) {
    throw InputError("cannot load {}. Install CUPTI, and set CUDA_HOME to the toolkit that has it",
                     libraries.front());
  }
  if (const auto failures = details_of(logs, Cause::kOther); !failures.empty()) {
    throw InputError("could not measure {}: {}", program, list_some(failures));
  }
  if (count_incomplete(logs) > 0) {
    throw InputError("{} ended without running its exit handlers, and no dispatch was recorded",
                     program);
  }
  throw InputError("{} launched no kernel", program);
}

Notes describe_gaps(std::span<const ProcessLog> logs) {
  Notes notes;
  if (const size_t incomplete = count_incomplete(logs); incomplete > 0) {
    notes.push_back(
        {NoteCode::process_cut_short,
         fmt::format("{} of the {} processes that used CUDA did not finish recording, so "
                     "dispatches may be missing. _exit, a signal or a full disk does this.",
                     incomplete, logs.size())});
  }
  if (!details_of(logs, Cause::kLostEvents).empty()) {
    notes.push_back(
        {NoteCode::launches_lost, "CUPTI ran out of buffers, so some events are missing."});
  }
  if (!details_of(logs, Cause::kNotRestored).empty()) {
    notes.push_back(
        {NoteCode::memory_not_restored,
         "CUPTI could not restore memory after a replay or a rehearsal, so the program's results "
         "may be wrong. --iteration-multiplexing runs nothing twice."});
  }
  const auto note = [&](Cause cause, NoteCode::Known code,
                        fmt::format_string<std::string> message) {
    const std::vector<std::string> details = details_of(logs, cause);
    if (!details.empty()) notes.push_back({code, fmt::format(message, list_some(details))});
  };
  note(Cause::kOther, NoteCode::collection_failed, "Some measurements failed: {}.");
  note(Cause::kGraphCutShort, NoteCode::collection_failed,
       "A node of a CUDA graph failed when it was launched alone, so the program's results may be "
       "wrong: {}.");
  note(Cause::kNoListing, NoteCode::listing_missing, "Some instructions were not measured: {}.");
  note(Cause::kUnknownCounter, NoteCode::counter_unavailable, "This GPU does not have {}.");
  note(Cause::kCounterNeedsReplay, NoteCode::counter_needs_replay,
       "Only replayed dispatches have {}, which one pass cannot count.");
  return notes;
}

}  // namespace ridge::collect::nvidia
