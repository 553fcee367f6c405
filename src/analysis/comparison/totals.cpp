#include "analysis/comparison/totals.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/comparison/pairing.h"
#include "analysis/comparison/speedup.h"
#include "analysis/comparison/time_sum.h"
#include "analysis/comparison/work.h"
#include "analysis/comparison/work_notes.h"
#include "base/statistics.h"

namespace ridge {
namespace {

/// Work that is gone matters once it took this share of the time.
constexpr double kLeastLostShare = 0.01;
/// A GPU that did less than this share of the busiest one's work does not set the pace.
constexpr double kMinorGpuShare = 0.1;

/// One of the two is null for a shape that only one run has.
using EntryOfEach = Both<const KernelReport*>;

/// All that is added up for a pair, a kernel, a GPU or the run.
struct Total {
  TimeSum time;
  Both<size_t> dispatches;
  /// The time that the run before would have taken for the work of the run after.
  double equal_work_ns = 0;

  Total& operator+=(const Total& part) {
    time += part.time;
    dispatches.before += part.dispatches.before;
    dispatches.after += part.dispatches.after;
    equal_work_ns += part.equal_work_ns;
    return *this;
  }
};

std::vector<GpuOfRank> sorted_gpus(const WorkloadReport& workload) {
  std::vector<GpuOfRank> gpus = workload.gpus;
  std::ranges::sort(gpus);
  return gpus;
}

double launch_ratio(const KernelPair& pair) {
  return static_cast<double>(pair.kernel.after->dispatches) /
         static_cast<double>(pair.kernel.before->dispatches);
}

/// Code that runs outside the loop launches a kernel a few times, however many steps there are.
bool is_set_up(const EntryOfEach& entries) {
  const auto [before, after] = entries;
  if (before != nullptr && after != nullptr && before->dispatches != after->dispatches)
    return false;
  return (before != nullptr ? before : after)->dispatches < kLeastLaunches;
}

/// How many times as many steps the run after has: the factor by which the launches of most shapes
/// grew. Of factors that are as common, the smallest lets the least time pass as extra steps.
double step_ratio(const std::vector<KernelPair>& pairs) {
  std::map<double, size_t> shapes_by_ratio;
  for (const KernelPair& pair : pairs) {
    if (!is_set_up(pair.kernel)) ++shapes_by_ratio[launch_ratio(pair)];
  }
  if (shapes_by_ratio.empty()) return 1;
  return std::ranges::max_element(shapes_by_ratio, {}, [](const auto& one) { return one.second; })
      ->first;
}

double warm_median(const KernelReport& entry) {
  const std::vector<double>& durations = entry.shapes.front().durations;
  if (!has_slow_start(durations)) return entry.durations ? entry.durations->median : kAbsent;
  std::vector<double> warm(durations.begin() + 1, durations.end());
  return median_in_place(warm);
}

double median_of(const std::vector<const KernelReport*>& entries) {
  if (entries.size() == 1) return warm_median(*entries.front());
  std::vector<double> all;
  for (const KernelReport* entry : entries) {
    std::ranges::copy(entry->shapes.front().durations, std::back_inserter(all));
  }
  return all.empty() ? kAbsent : median_in_place(all);
}

class Totals {
 public:
  Totals(const ComparisonRequest& request, Comparison& comparison)
      : request_(request),
        comparison_(comparison),
        meter_(comparison.workload),
        kernels_(comparison.kernels.size()),
        entries_(comparison.kernels.size()) {
    if (comparison.basis == Basis::kStep) comparison.step_ratio = step_ratio(comparison.pairs);
    const auto [before, after] = comparison.workload;
    if (before->gpus.size() == 1 || !have_same_gpus(comparison.workload)) return;
    sorted_gpus_ = {sorted_gpus(*before), sorted_gpus(*after)};
    gpus_.resize(before->gpus.size());
  }

  void add(KernelPair& pair) {
    const WorkChange work = meter_.change_of(pair);
    const bool is_per_launch = comparison_.basis == Basis::kLaunch && !work.is_regrouped;
    const double weight = is_per_launch ? 1 / launch_ratio(pair) : step_weight(pair.kernel);
    Total total = sum(pair.kernel, weight);
    pair.work_ratio = work.ratio * launch_ratio(pair) * weight;
    total.equal_work_ns = total.time.before.judged * pair.work_ratio;
    TotalChange change = change_of(total);
    pair.time = std::move(change.time);
    pair.less_work = change.less_work;
    pair.time.timing.before.median = warm_median(*pair.kernel.before);
    pair.time.timing.after.median = warm_median(*pair.kernel.after);
    note_work(work, comparison_, pair);
    add_to_kernel(pair.total, pair.kernel, total);
  }

  /// New work counts as if it had always been done, unless it takes the place of what is gone.
  void add(const UnmatchedKernel& one, bool is_taken_over) {
    const EntryOfEach entries{one.is_before ? one.kernel : nullptr,
                              one.is_before ? nullptr : one.kernel};
    Total total;
    if (comparison_.basis != Basis::kLaunch) total = sum(entries, step_weight(entries));
    (one.is_before ? total.dispatches.before : total.dispatches.after) = one.kernel->dispatches;
    total.equal_work_ns = (is_taken_over ? total.time.before : total.time.after).judged;
    add_to_kernel(one.total, entries, total);
  }

  void finish(bool is_whole_run) {
    Total whole;
    for (size_t i = 0; i < kernels_.size(); ++i) {
      whole += kernels_[i];
      TotalChange& kernel = comparison_.kernels[i];
      kernel = change_of(kernels_[i], std::move(kernel));
      kernel.time.timing.before.median = median_of(entries_[i].before);
      kernel.time.timing.after.median = median_of(entries_[i].after);
    }
    if (is_whole_run) comparison_.whole_run = change_of(whole, {.label = "The whole run"});
    add_gpus();
  }

  const WorkMeter& meter() const { return meter_; }

 private:
  double step_weight(const EntryOfEach& entries) const {
    return is_set_up(entries) ? 1 : 1 / comparison_.step_ratio;
  }

  /// Each GPU's launches are summed apart, since each has its own first launch and its own order.
  Total sum(const EntryOfEach& entries, double weight_after) {
    const auto [before, after] = entries;
    // Launches without a time are taken to be like the others.
    const auto per_timed = [](const KernelReport* entry) {
      if (entry == nullptr || !entry->durations) return 1.0;
      return static_cast<double>(entry->dispatches) /
             static_cast<double>(entry->durations->dispatches);
    };
    const Both<double> weight{per_timed(before), weight_after * per_timed(after)};
    Total total{.dispatches = {before ? before->dispatches : 0, after ? after->dispatches : 0}};
    if (gpus_.empty()) {
      const auto all = [](const KernelReport* entry) {
        return entry ? entry->shapes.front().durations : std::span<const double>();
      };
      total.time = sum_launches({all(before), all(after)}, weight);
      return total;
    }
    for (const auto& [gpu, durations] : by_gpu(entries)) {
      const Total part{sum_launches({durations.before, durations.after}, weight),
                       {durations.before.size(), durations.after.size()}};
      total.time += part.time;
      gpus_[gpu] += part;
    }
    return total;
  }

  /// By the GPU's place among those of its run.
  std::map<size_t, Both<std::vector<double>>> by_gpu(const EntryOfEach& entries) const {
    std::map<size_t, Both<std::vector<double>>> split;
    const auto add_run = [&](const auto& of_run) {
      if (of_run(entries) == nullptr) return;
      const ShapeReport& shape = of_run(entries)->shapes.front();
      const std::vector<GpuOfRank>& sorted = of_run(sorted_gpus_);
      for (size_t i = 0; i < shape.durations.size(); ++i) {
        const GpuOfRank& gpu = of_run(comparison_.workload)->gpus[shape.gpus[i]];
        const auto place = std::ranges::lower_bound(sorted, gpu) - sorted.begin();
        of_run(split[static_cast<size_t>(place)]).push_back(shape.durations[i]);
      }
    };
    add_run([](auto& both) -> auto& { return both.before; });
    add_run([](auto& both) -> auto& { return both.after; });
    return split;
  }

  void add_to_kernel(size_t kernel, const EntryOfEach& entries, const Total& total) {
    kernels_[kernel] += total;
    if (entries.before != nullptr) entries_[kernel].before.push_back(entries.before);
    if (entries.after != nullptr) entries_[kernel].after.push_back(entries.after);
  }

  TimeChange time_of(const Total& total) const {
    return compare_times(total.time, request_.tolerance_percent, request_.run_noise_percent);
  }

  TotalChange change_of(const Total& total, TotalChange change = {}) const {
    change.dispatches = total.dispatches;
    change.time = time_of(total);
    change.less_work = !request_.same_result &&
                       total.equal_work_ns < (1 - kLeastLostShare) * total.time.before.judged;
    if (total.time.after.judged > 0) {
      change.speedup_at_equal_work = total.equal_work_ns / total.time.after.judged;
    }
    if (change.less_work && change.time.outcome != Outcome::kSlower) {
      change.time.outcome = Outcome::kInconclusive;
      change.time.launches_needed.reset();
      change.time.doubt = "It seems to do less work than before, so its time shows no speed-up.";
    }
    return change;
  }

  void add_gpus() {
    const auto time = [](const Total& gpu) {
      return std::max(gpu.time.before.judged, gpu.time.after.judged);
    };
    if (gpus_.empty()) return;
    const double busiest = time(std::ranges::max(gpus_, {}, time));
    for (size_t i = 0; i < gpus_.size(); ++i) {
      if (time(gpus_[i]) == 0) continue;
      comparison_.gpus.push_back({.label = sorted_gpus_.after[i].label(),
                                  .dispatches = gpus_[i].dispatches,
                                  .time = time_of(gpus_[i]),
                                  .minor = time(gpus_[i]) < kMinorGpuShare * busiest});
    }
    std::ranges::stable_sort(comparison_.gpus, {}, [](const TotalChange& gpu) {
      return std::isnan(gpu.time.speedup.value) ? 0 : gpu.time.speedup.value;
    });
  }

  const ComparisonRequest& request_;
  Comparison& comparison_;
  WorkMeter meter_;
  /// These two have one item for each of the comparison's kernels.
  std::vector<Total> kernels_;
  std::vector<Both<std::vector<const KernelReport*>>> entries_;
  /// These two are empty unless both runs have the same several GPUs.
  std::vector<Total> gpus_;
  Both<std::vector<GpuOfRank>> sorted_gpus_;
};

}  // namespace

bool have_same_gpus(const Both<const WorkloadReport*>& workload) {
  const auto [before, after] = workload;
  if (before->ranks == 1 && after->ranks == 1) return before->gpus.size() == after->gpus.size();
  return std::ranges::equal(sorted_gpus(*before), sorted_gpus(*after), {}, &GpuOfRank::rank,
                            &GpuOfRank::rank);
}

void add_totals(const ComparisonRequest& request, Comparison& comparison) {
  const bool is_one_run = is_one_workload(comparison.workload);
  comparison.basis = request.basis.value_or(is_one_run ? Basis::kLaunch : Basis::kRun);
  Totals totals(request, comparison);
  for (KernelPair& pair : comparison.pairs) totals.add(pair);
  const bool is_taken_over = totals.meter().is_taken_over(comparison.unmatched);
  for (const UnmatchedKernel& one : comparison.unmatched) totals.add(one, is_taken_over);
  totals.finish(request.kernels.empty() && !(is_one_run && !request.pairs.empty()));
}

}  // namespace ridge
