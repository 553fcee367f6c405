#include "analysis/comparison/work.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

constexpr size_t kMostKernelsNoted = 2;

std::string dispatch_counts(const KernelPair& pair) {
  return fmt::format("It was launched {} before and {} after",
                     count_of(pair.kernel.before->dispatches, "time"),
                     pair.kernel.after->dispatches);
}

double speedup_of_median(const KernelPair& pair) {
  return pair.time.timing.before.median / pair.time.timing.after.median;
}

Note note_on_dispatches(const WorkChange& work, Basis basis, const KernelPair& pair) {
  const std::string of_one =
      std::isnan(speedup_of_median(pair))
          ? ""
          : fmt::format(" That of the median dispatch is {}x.", brief(speedup_of_median(pair)));
  if (work.is_regrouped) {
    return {
        NoteCode::launches_regrouped,
        fmt::format("{}, for the same work in all; the speed-up is that of all its dispatches.{}",
                    dispatch_counts(pair), of_one)};
  }
  if (basis == Basis::kDispatch) {
    return {NoteCode::launches_differ,
            dispatch_counts(pair) + "; the speed-up is that of one dispatch."};
  }
  return {NoteCode::launches_differ,
          fmt::format("{}; the speed-up is that of all its dispatches{}.{}", dispatch_counts(pair),
                      basis == Basis::kStep ? " in a step" : "", of_one)};
}

Note note_on_size(const WorkChange& work, const KernelPair& pair) {
  std::string message =
      fmt::format("A dispatch has {} times the {} that it had.", brief(work.ratio), work.measure);
  if (!std::isnan(pair.time.speedup.value)) {
    message += fmt::format(" For equal work, the speed-up is {}x in total and {}x at the median.",
                           brief(pair.speedup_at_equal_work()),
                           brief(work.ratio * speedup_of_median(pair)));
  }
  return {NoteCode::work_differs, message};
}

}  // namespace

void note_work(const WorkChange& work, const Comparison& comparison, KernelPair& pair) {
  if (!work.measure.empty() && !work.is_regrouped) pair.notes.push_back(note_on_size(work, pair));
  if (pair.kernel.before->dispatches != pair.kernel.after->dispatches) {
    pair.notes.push_back(note_on_dispatches(work, comparison.basis, pair));
  }
}

Notes notes_on_work(const Comparison& comparison) {
  const auto has_less_work = [&](size_t index) {
    const TotalChange& kernel = comparison.kernels[index];
    return kernel.less_work &&
           (kernel.chosen || (comparison.whole_run && comparison.whole_run->less_work));
  };
  Notes notes;
  for (const KernelPair& pair : comparison.pairs) {
    if (pair.minor || notes.size() == kMostKernelsNoted) continue;
    const auto own = std::ranges::find(pair.notes, NoteCode::work_differs, &Note::code);
    if (own != pair.notes.end()) {
      notes.push_back({NoteCode::work_differs,
                       fmt::format("The work of {} changed. {}", pair.title(), own->message)});
    } else if (pair.work_ratio < 1 && has_less_work(pair.kernel_index)) {
      notes.push_back({NoteCode::work_differs, fmt::format("The work of {} changed. {}.",
                                                           pair.title(), dispatch_counts(pair))});
    }
  }
  std::vector<std::string> gone;
  for (const UnmatchedKernel& one : comparison.unmatched) {
    if (one.is_before && has_less_work(one.kernel_index) && (!one.minor || notes.empty())) {
      gone.push_back(one.shape_only ? one.kernel->label() : one.kernel->short_name);
    }
  }
  if (!gone.empty()) {
    notes.push_back(
        {NoteCode::work_differs, fmt::format("The run after lacks {}, and nothing shows that "
                                             "other dispatches do that work.",
                                             list_some(gone, kMostKernelsNoted))});
  }
  return notes;
}

std::string advice_on_less_work(const Comparison& comparison, bool has_unmatched) {
  const auto flag = has_unmatched ? comparison.flag_for_renamed() : std::nullopt;
  if (!flag) return "If the result is the same, add --same-result.";
  return fmt::format(
      "If a kernel was renamed, pair it, as in {}. If other kernels now give the same result, add "
      "--same-result.",
      *flag);
}

}  // namespace ridge::analysis
