#include "store/mongo/losses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "numerics/record.h"

namespace ridge {
namespace {

/// Even a sole pass has its own if the dispatches were timed in another run.
bool has_times_of_passes(const Recording& rank) {
  if (rank.passes.size() != 1) return !rank.passes.empty();
  const auto is_same = [&](double duration, uint32_t row) {
    return !std::islessgreater(duration, rank.dispatches[row].duration);
  };
  return !std::ranges::equal(rank.passes[0].durations, rank.passes[0].dispatches, is_same);
}

std::vector<std::string> lost_parts(const LoadedWorkloads::Workload& workload) {
  std::vector<std::string> parts;
  const auto add_if_any = [&](const char* part, bool (*has_it)(const Recording&)) {
    if (std::ranges::any_of(workload.ranks, has_it)) parts.emplace_back(part);
  };
  if (workload.ranks.size() > 1) parts.emplace_back("the division into ranks");
  add_if_any("each pass's own times and counts", has_times_of_passes);
  add_if_any("the timeline", [](const Recording& rank) { return rank.timeline.has_value(); });
  add_if_any("PC samples", [](const Recording& rank) { return rank.pc_samples.has_value(); });
  if (fs::exists(fs::path(workload.path) / kValidationFile)) parts.emplace_back("validations");
  return parts;
}

}  // namespace

std::string note_on_losses(const LoadedWorkloads::Workload& workload) {
  std::vector<std::string> sentences;
  if (const std::vector<std::string> parts = lost_parts(workload); !parts.empty()) {
    sentences.push_back(fmt::format(
        "This copy from MongoDB lacks {}, so its numbers may differ from the original's.",
        join(parts, ", ")));
  }
  std::set<std::string_view> told;
  for (const Recording& rank : workload.ranks) {
    for (const auto& [code, message] : rank.notes) {
      if (told.insert(code).second) sentences.push_back(message);
    }
  }
  return join(sentences, " ");
}

}  // namespace ridge
