#include "analysis/checks/result_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/checks/outliers.h"
#include "base/number_text.h"
#include "base/ranges.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

constexpr double kRounding = 1 + 1e-9;
/// Counters of different passes commonly differ by this much.
constexpr double kNoiseBetweenPasses = 1.05;
constexpr double kClockTolerance = 1.02;
constexpr double kDisagreement = 1.25;
/// Collection adds some microseconds of cycles, which cannot matter to a kernel this long.
constexpr double kLongKernelNs = 1e6;

/// What the workload's note says before it names the kernels.
constexpr auto kSummaries = std::to_array<std::pair<NoteCode::Known, std::string_view>>({
    {NoteCode::clock_impossible,
     "Cycles and times contradict each other, so the timestamps or the GPU's description (see "
     "--specs) are wrong"},
    {NoteCode::cycles_include_overhead,
     "Utilizations in the tables read low, because short kernels' cycles include collection "
     "overhead"},
    {NoteCode::passes_disagree,
     "Kernels ran differently from one pass of counters to the next, so some ratios are unsure; "
     "profile again on an idle GPU"},
    {NoteCode::impossible_values,
     "Some values, marked !, are impossible, which points to faulty counters"},
    {NoteCode::noise_between_passes,
     "Some values, marked !, are slightly above their limit, which is only noise between passes"},
    {NoteCode::slow_first_launch,
     "A slow first dispatch distorts totals and ratios; -d can leave it out"},
    {NoteCode::outliers,
     "A few unusual dispatches distort totals and ratios; --group-by dispatch shows them"},
    {NoteCode::above_roof,
     "Some rates are above their roof, so do not trust those shares of the roof; -b 4 shows them"},
    {NoteCode::partly_counted,
     "Metrics cover only some dispatches, since not every launch shape was counted; --group-by "
     "shape shows which"},
});

}  // namespace

ResultChecks::ResultChecks(const Chip& chip, Quantities& quantities)
    : quantities_(quantities), clock_(quantities.spread_of(chip.metric("gpu.clock"))) {}

void ResultChecks::check_clock(KernelReport& kernel) const {
  const auto ceiling = quantities_.all()[clock_].ceiling;
  if (!ceiling || !kernel.durations) return;
  const double implied = kernel.measurements[clock_].value;
  const double highest = kernel.measurements[*ceiling].value;
  if (!(implied > highest * kClockTolerance)) return;
  const bool is_long = kernel.durations->mean > kLongKernelNs && implied > highest * kDisagreement;
  kernel.notes.push_back(
      {is_long ? NoteCode::clock_impossible : NoteCode::cycles_include_overhead,
       fmt::format("Its cycles imply {} MHz on a {} MHz chip: {}.", brief(implied), brief(highest),
                   is_long ? "the timestamps or the GPU's description (see --specs) are wrong"
                           : "they include collection overhead, so utilizations read low")});
}

void ResultChecks::check_ceilings(KernelReport& kernel) const {
  std::vector<std::string> faulty;
  std::vector<std::string> noisy;
  for (size_t i = 0; i < kernel.measurements.size(); ++i) {
    const Quantity& quantity = quantities_.all()[i];
    Measurement& measurement = kernel.measurements[i];
    const double excess =
        quantity.ceiling ? measurement.value / kernel.measurements[*quantity.ceiling].value : 0;
    measurement.impossible |= excess > (i == clock_ ? kClockTolerance : kRounding);
    if (!measurement.impossible || i == clock_ || quantity.info.key.empty()) continue;
    auto& keys = excess > kRounding && excess <= kNoiseBetweenPasses ? noisy : faulty;
    if (!contains(keys, quantity.info.key)) keys.push_back(quantity.info.key);
  }
  if (!faulty.empty()) {
    kernel.notes.push_back(
        {NoteCode::impossible_values,
         fmt::format("Do not use these values, which are negative or far above their limit: {}.",
                     list_some(faulty))});
  }
  if (!noisy.empty()) {
    kernel.notes.push_back(
        {NoteCode::noise_between_passes,
         fmt::format("Slightly above their limit, as noise between passes can make them: {}.",
                     list_some(noisy))});
  }
}

void ResultChecks::check_coverage(KernelReport& kernel) {
  // A trace may lack some launches' properties, which is no fault of counting.
  if (kernel.counting.counted == 0) return;
  size_t fewest = kernel.dispatches;
  for (const Measurement& measurement : kernel.measurements) {
    if (measurement.dispatches > 0) fewest = std::min<size_t>(fewest, measurement.dispatches);
  }
  if (fewest == kernel.dispatches) return;
  kernel.notes.push_back(
      {NoteCode::partly_counted,
       fmt::format("Some metrics cover only {} of its {}; the rest had other shapes or ranks. "
                   "--group-by shape shows which.",
                   fewest, count_of(kernel.dispatches, "dispatch"))});
}

void ResultChecks::check_first_dispatch(KernelReport& kernel) {
  constexpr double kOutlier = 3;
  constexpr double kShareThatMatters = 0.1;
  for (const ShapeReport& shape : kernel.shapes) {
    if (shape.durations.size() < 2 || !kernel.durations) continue;
    std::vector<double> later(shape.durations.begin() + 1, shape.durations.end());
    const double first = shape.durations.front();
    const double usual = median_in_place(later);
    if (first < kOutlier * usual || first - usual < kShareThatMatters * kernel.durations->total) {
      continue;
    }
    kernel.notes.push_back({NoteCode::slow_first_launch,
                            fmt::format("Its first dispatch took {} and later ones {}, so the "
                                        "first dominates every ratio. Select the others with -d.",
                                        brief_duration(first), brief_duration(usual))});
    return;
  }
}

void ResultChecks::check(KernelReport& kernel, const Disagreement& disagreement) const {
  check_clock(kernel);
  if (disagreement.ratio > kDisagreement) {
    kernel.notes.push_back({NoteCode::passes_disagree,
                            fmt::format("Its passes differ {}-fold in {}, so ratios of counters "
                                        "from different passes are unsure.",
                                        with_decimals(disagreement.ratio, 1), disagreement.what)});
  }
  check_ceilings(kernel);
  check_coverage(kernel);
  check_first_dispatch(kernel);
  note_outliers(kernel.measurements[clock_], kernel);
}

Notes ResultChecks::summarize(std::span<const KernelReport> kernels) {
  Notes notes;
  for (const auto& [code, summary] : kSummaries) {
    std::vector<std::string> names;
    for (const KernelReport& kernel : kernels) {
      if (has_note(kernel.notes, code)) names.push_back(kernel.label());
    }
    if (names.empty()) continue;
    notes.push_back({code, fmt::format("{}: {}.", summary, list_some(names, 2))});
  }
  return notes;
}

}  // namespace ridge::analysis
