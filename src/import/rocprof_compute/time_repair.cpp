#include "import/rocprof_compute/time_repair.h"

#include <algorithm>
#include <vector>

#include "base/ranges.h"
#include "base/text.h"
#include "import/trace/trace.h"

namespace ridge::import {
namespace {

/// Runs of one program agree within the first ratio, and chance does not explain the second.
constexpr double kAgreeingRatio = 1.25;
constexpr double kOutvotedRatio = 3;
/// Passes may agree on a time that counting has lengthened, on MI200 by 0.3 ms.
constexpr double kMostOverheadNs = 1e6;

const std::vector<Sample>& samples_of(const Run& run) { return run.tables.front().samples; }

/// Finds the timed dispatches of a run by one of their numbers.
class DispatchIndex {
 public:
  DispatchIndex(const Run& run, int64_t Dispatch::* key) : run_(&run), key_(key) {
    for (const Sample& sample : samples_of(run)) {
      if (has_times(sample.dispatch)) dispatches_.push_back(&sample.dispatch);
    }
    std::ranges::stable_sort(dispatches_, {}, key_);
  }

  /// The one dispatch that has the same number, or null.
  const Dispatch* find(const Dispatch& wanted) const {
    const auto found = std::ranges::equal_range(dispatches_, wanted.*key_, {}, key_);
    return found.size() == 1 ? found.front() : nullptr;
  }

  /// Likewise, if it is of this kernel.
  const Dispatch* find(const Dispatch& wanted, std::string_view kernel) const {
    const Dispatch* found = find(wanted);
    return found != nullptr && run_->shapes.kernel_name(found->shape) == kernel ? found : nullptr;
  }

 private:
  const Run* run_;
  int64_t Dispatch::* key_;
  std::vector<const Dispatch*> dispatches_;
};

bool has_same_starts(const Run& a, const Run& b) {
  const auto key = [](const Sample& one) { return std::pair(one.dispatch.id, one.dispatch.start); };
  return std::ranges::equal(samples_of(a), samples_of(b), {}, key, key);
}

void take_times(Dispatch& dispatch, const Dispatch* from) {
  dispatch.start = from == nullptr ? kUnknown : from->start;
  dispatch.duration = from == nullptr ? kAbsent : from->duration;
}

void return_times(Run& run, const Run& witness, const DispatchIndex& by_start,
                  const DispatchIndex& by_id) {
  std::vector<std::pair<Dispatch*, const Dispatch*>> misplaced;
  size_t of_other_kernel = 0;
  bool ids_fit = true;
  for (auto& [process, dispatch, queue] : run.tables.front().samples) {
    const Dispatch* owner = by_start.find(dispatch);
    if (owner == nullptr || owner->duration != dispatch.duration || owner->id == dispatch.id) {
      continue;
    }
    const std::string& kernel = run.shapes.kernel_name(dispatch.shape);
    misplaced.emplace_back(&dispatch, by_id.find(dispatch, kernel));
    of_other_kernel += witness.shapes.kernel_name(owner->shape) == kernel ? 0 : 1;
    ids_fit &= misplaced.back().second != nullptr;
  }
  // If the kernels fit row by row and not id by id, the two runs only number them differently.
  if (misplaced.empty() || (of_other_kernel == 0 && !ids_fit)) return;
  for (const auto& [dispatch, own] : misplaced) take_times(*dispatch, own);
  run.notes.push_back(
      {NoteCode::times_repaired,
       fmt::format("In {}, {} of {} carry the times of other dispatches, {} of them of another "
                   "kernel. Their own were taken from {}.",
                   run.name, misplaced.size(), count_of(samples_of(run).size(), "row"),
                   of_other_kernel, witness.name)});
}

}  // namespace

void return_misplaced_times(std::span<Run> runs, const Run& witness) {
  const auto lacks_rows = [&](const Run& run) {
    return samples_of(run).size() != samples_of(witness).size();
  };
  const auto is_suspect = [&](const Run& run) {
    return lacks_rows(run) ||
           (witness.role == Run::Role::kTiming && !has_same_starts(run, witness));
  };
  if (std::ranges::none_of(runs, is_suspect)) return;
  const DispatchIndex by_start(witness, &Dispatch::start);
  const DispatchIndex by_id(witness, &Dispatch::id);
  for (Run& run : runs) {
    if (is_suspect(run)) return_times(run, witness, by_start, by_id);
  }
}

void outvote_times(Run& run, std::span<const Run> others) {
  if (std::ranges::all_of(others, [&](const Run& other) { return has_same_starts(run, other); })) {
    return;
  }
  const auto indices =
      mapped(others, [](const Run& other) { return DispatchIndex(other, &Dispatch::id); });
  size_t outvoted = 0;
  std::vector<const Dispatch*> votes;
  for (auto& [process, dispatch, queue] : run.tables.front().samples) {
    votes.clear();
    for (const DispatchIndex& index : indices) {
      const Dispatch* vote = index.find(dispatch, run.shapes.kernel_name(dispatch.shape));
      if (vote != nullptr) votes.push_back(vote);
    }
    if (votes.size() < 2 || !has_times(dispatch)) continue;
    std::ranges::sort(votes, {}, &Dispatch::duration);
    const double least = votes.front()->duration;
    const double most = votes.back()->duration;
    const bool is_far = dispatch.duration * kOutvotedRatio + kMostOverheadNs < least ||
                        dispatch.duration > most * kOutvotedRatio;
    if (!is_far || most > least * kAgreeingRatio) continue;
    take_times(dispatch, votes[votes.size() / 2]);
    ++outvoted;
  }
  if (outvoted == 0) return;
  run.notes.push_back(
      {NoteCode::times_repaired,
       fmt::format("In {}, the times of {} are more than {}-fold from those on which the other "
                   "passes agree. Those were taken instead.",
                   run.name, count_of(outvoted, "dispatch"), kOutvotedRatio)});
}

}  // namespace ridge::import
