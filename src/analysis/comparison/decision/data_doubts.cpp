#include "analysis/comparison/decision/decision.h"

#include <fmt/core.h>

#include "analysis/comparison/pairing/pairing.h"
#include "analysis/comparison/totals.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

void add_damage(const WorkloadReport& workload, std::string_view run,
                std::vector<Reason>& reasons) {
  for (const Note& note : workload.notes) {
    if (!note.code.is_damage()) continue;
    reasons.push_back({ReasonKind::kData, Answer::kInconclusive,
                       fmt::format("The run {} is incomplete. {}", run, note.message)});
  }
}

size_t untimed_in(const KernelReport& entry) {
  return entry.dispatches - (entry.durations ? entry.durations->dispatches : 0);
}

void add_untimed(const Comparison& comparison, std::vector<Reason>& reasons) {
  Both<size_t> untimed;
  for (const KernelPair& pair : comparison.pairs) {
    untimed.before += untimed_in(*pair.kernel.before);
    untimed.after += untimed_in(*pair.kernel.after);
  }
  for (const UnmatchedKernel& one : comparison.unmatched) {
    (one.is_before ? untimed.before : untimed.after) += untimed_in(*one.kernel);
  }
  if (untimed.before + untimed.after == 0) return;
  reasons.push_back({ReasonKind::kData, Answer::kInconclusive,
                     fmt::format("Some dispatches have no time: {} before and {} after.",
                                 untimed.before, untimed.after)});
}

std::string extent_of(const WorkloadReport& workload) {
  const std::string gpus = count_of(workload.gpus.size(), "GPU");
  return workload.ranks == 1 ? gpus : fmt::format("{} in {} ranks", gpus, workload.ranks);
}

}  // namespace

std::vector<Reason> doubts_about_data(const Comparison& comparison, bool rests_on_time) {
  const auto [before, after] = comparison.workload;
  std::vector<Reason> reasons;
  add_damage(*after, "after", reasons);
  if (!is_one_workload(comparison.workload)) add_damage(*before, "before", reasons);
  if (rests_on_time) add_untimed(comparison, reasons);
  if (!have_same_gpus(comparison.workload)) {
    reasons.push_back(
        {ReasonKind::kData, Answer::kInconclusive,
         fmt::format("The runs used different GPUs or ranks: {} before, and {} after.",
                     extent_of(*before), extent_of(*after))});
  }
  return reasons;
}

}  // namespace ridge::analysis
