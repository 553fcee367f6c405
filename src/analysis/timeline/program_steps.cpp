#include "analysis/timeline/program_steps.h"

#include <algorithm>
#include <limits>

#include "analysis/timeline/step_search.h"
#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

/// A leading step is warm-up if it takes this many times as long as the later ones.
constexpr double kWarmUpFactor = 1.25;

double median_of(std::span<const double> values) {
  std::vector<double> copy(values.begin(), values.end());
  return median_in_place(copy);
}

}  // namespace

ProgramSteps::ProgramSteps(const GpuOperations& operations, const Definitions& definitions,
                           const std::optional<IdRange>& chosen)
    : step_of_(steps_from_markers(operations, definitions.program.step_markers)),
      is_marked_(!step_of_.empty()) {
  if (!is_marked_) step_of_ = steps_from_launches(operations, definitions.counters.collectives);
  if (step_of_.empty()) return;
  measure(operations);
  first_ = warm_up_ = count_warm_up();
  end_ = lengths_.size();
  if (!chosen) return;
  first_ = static_cast<size_t>(std::max<int64_t>(chosen->first, 1) - 1);
  end_ = std::min(end_, static_cast<size_t>(std::max<int64_t>(chosen->last, 0)));
  if (first_ >= end_) {
    throw UsageError("there is no step {}; the steps run from 1 to {}", to_string(*chosen),
                     lengths_.size());
  }
}

/// A step lasts from its first kernel to the first of the next. Where other work or nothing follows
/// it, it is given the usual pause between steps.
void ProgramSteps::measure(const GpuOperations& operations) {
  struct Extent : Period {
    bool is_followed = false;
  };
  std::vector<Extent> steps;
  uint32_t previous = kNoRow;
  for (size_t i = 0; i < step_of_.size(); ++i) {
    const Operation& kernel = operations.all[i];
    if (kernel.is_copy) continue;
    const uint32_t step = step_of_[i];
    if (step != kNoRow) {
      if (step >= steps.size()) {
        steps.resize(step + 1);
        dispatches_.resize(step + 1);
      }
      if (dispatches_[step]++ == 0) {
        steps[step].start = kernel.start;
        if (step > 0 && previous < step) steps[step - 1].is_followed = dispatches_[step - 1] > 0;
      }
      steps[step].end = std::max(steps[step].end, kernel.end);
    }
    previous = step;
  }
  std::vector<double> pauses;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].is_followed) {
      pauses.push_back(static_cast<double>(steps[i + 1].start - steps[i].end));
    }
  }
  const double usual_pause = pauses.empty() ? 0 : std::max(0.0, median_in_place(pauses));
  for (size_t i = 0; i < steps.size(); ++i) {
    lengths_.push_back(steps[i].is_followed
                           ? static_cast<double>(steps[i + 1].start - steps[i].start)
                           : static_cast<double>(steps[i].length()) + usual_pause);
  }
}

size_t ProgramSteps::count_warm_up() const {
  const size_t half = lengths_.size() / 2;
  const double usual = median_of(std::span(lengths_).subspan(half));
  size_t count = 0;
  while (count < half && lengths_[count] > kWarmUpFactor * usual) ++count;
  return count;
}

double ProgramSteps::median_ns() const {
  return median_of(std::span(lengths_).subspan(first_, timed_count()));
}

std::optional<StepsReport> ProgramSteps::report() const {
  if (timed_count() == 0) return std::nullopt;
  const auto timed = std::span(lengths_).subspan(first_, timed_count());
  const auto [min, max] = min_and_max(timed);
  return StepsReport{.count = lengths_.size(),
                     .warm_up = warm_up_,
                     .first = first_ + 1,
                     .last = end_,
                     .is_marked = is_marked_,
                     .median_ns = median_ns(),
                     .min_ns = min,
                     .max_ns = max,
                     .dispatches = median_of(std::span(dispatches_).subspan(first_, timed_count())),
                     .lengths = lengths_};
}

}  // namespace ridge::analysis
