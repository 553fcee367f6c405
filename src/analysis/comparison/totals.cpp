#include "analysis/comparison/totals.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/comparison/pairing/pairing.h"
#include "analysis/comparison/speedup.h"
#include "analysis/comparison/time_sum.h"
#include "analysis/comparison/work.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

/// Work that is gone matters once it took this share of the time.
constexpr double kLeastLostShare = 0.01;
/// A GPU that did less than this share of the busiest one's work does not set the pace.
constexpr double kMinorGpuShare = 0.1;
constexpr std::string_view kDoubtfulTotal =
    "A run is incomplete, or the two differ in their GPUs or steps, so totals cannot be compared.";

/// One of the two is null for a shape that only one run has.
using EntryOfEach = Both<const KernelReport*>;

/// All that is added up for a pair, a kernel, a GPU or the run.
struct Total {
  TimeSum time;
  Both<size_t> dispatches;
  /// The time that the run before would have taken for the work of the run after.
  double equal_work_ns = 0;
  /// Part of that is only assumed, for shapes that have no counterpart.
  bool has_unmatched = false;

  Total& operator+=(const Total& part) {
    time += part.time;
    dispatches.before += part.dispatches.before;
    dispatches.after += part.dispatches.after;
    equal_work_ns += part.equal_work_ns;
    has_unmatched |= part.has_unmatched;
    return *this;
  }
};

std::vector<GpuOfRank> sorted_gpus(const WorkloadReport& workload) {
  std::vector<GpuOfRank> gpus = workload.gpus;
  std::ranges::sort(gpus);
  return gpus;
}

/// Dispatches without a time are taken to be like the others.
double untimed_weight(const KernelReport* entry) {
  if (entry == nullptr || !entry->durations) return 1;
  return static_cast<double>(entry->dispatches) / static_cast<double>(entry->durations->dispatches);
}

void withhold_outcome(TimeChange& time, std::string_view doubt) {
  if (std::isnan(time.speedup.value)) return;
  time.outcome = Outcome::kInconclusive;
  time.dispatches_needed.reset();
  time.doubt = doubt;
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
  Totals(const ComparisonRequest& request, const Steps& steps, bool is_doubtful,
         Comparison& comparison)
      : request_(request),
        steps_(steps),
        is_doubtful_(is_doubtful),
        comparison_(comparison),
        meter_(comparison.workload),
        is_taken_over_(meter_.is_taken_over(comparison.unmatched)),
        kernels_(comparison.kernels.size()),
        entries_(comparison.kernels.size()) {
    const auto [before, after] = comparison.workload;
    if (before->gpus.size() == 1 || !have_same_gpus(comparison.workload)) return;
    sorted_gpus_ = {sorted_gpus(*before), sorted_gpus(*after)};
    gpus_.resize(before->gpus.size());
  }

  void add(KernelPair& pair) {
    const WorkChange work = meter_.change_of(pair);
    TotalChange change = change_of(add_shape(pair.kernel_index, pair.kernel, work));
    pair.time = std::move(change.time);
    pair.time.timing.before.median = warm_median(*pair.kernel.before);
    pair.time.timing.after.median = warm_median(*pair.kernel.after);
    pair.work_ratio =
        work.ratio *
        (is_per_dispatch(work) ? 1 : pair.dispatch_ratio() * steps_.weight_of(pair.kernel));
    pair.less_work = change.less_work;
    pair.has_smaller_dispatches = !request_.same_result && work.ratio < 1 && !work.is_regrouped;
    note_work(work, comparison_, pair);
  }

  void add(const UnmatchedKernel& one) {
    add_shape(one.kernel_index,
              {one.is_before ? one.kernel : nullptr, one.is_before ? nullptr : one.kernel}, {});
  }

  void finish(bool has_whole_run) {
    Total whole;
    for (size_t i = 0; i < kernels_.size(); ++i) {
      whole += kernels_[i];
      TotalChange& kernel = comparison_.kernels[i];
      kernel = change_of(kernels_[i], std::move(kernel));
      kernel.time.timing.before.median = median_of(entries_[i].before);
      kernel.time.timing.after.median = median_of(entries_[i].after);
    }
    add_gpus();
    if (!has_whole_run) return;
    comparison_.whole_run = change_of(
        whole, {.label = comparison_.is_filtered ? "The selected GPU work" : "The run's GPU work"});
    if (is_doubtful_) withhold_outcome(comparison_.whole_run->time, kDoubtfulTotal);
  }

 private:
  bool is_per_dispatch(const WorkChange& work) const {
    return comparison_.basis == Basis::kDispatch && !work.is_regrouped;
  }

  /// Each GPU's dispatches are summed apart, since each has its own first dispatch and its own
  /// order.
  Total add_shape(size_t kernel, const EntryOfEach& entries, const WorkChange& work) {
    const auto [before, after] = entries;
    Total total;
    if (gpus_.empty()) {
      const auto all = [](const KernelReport* entry) {
        return entry ? entry->shapes.front().durations : std::span<const double>();
      };
      total = sum(entries, {all(before), all(after)}, work);
    } else {
      for (const auto& [gpu, durations] : by_gpu(entries)) {
        const Total part = sum(entries, {durations.before, durations.after}, work);
        total += part;
        gpus_[gpu] += part;
      }
    }
    total.dispatches = {before ? before->dispatches : 0, after ? after->dispatches : 0};
    kernels_[kernel] += total;
    if (before != nullptr) entries_[kernel].before.push_back(before);
    if (after != nullptr) entries_[kernel].after.push_back(after);
    return total;
  }

  /// Sums those dispatches of a shape that ran on one GPU.
  Total sum(const EntryOfEach& entries, const Both<std::span<const double>>& durations,
            const WorkChange& work) const {
    Total total{.dispatches = {durations.before.size(), durations.after.size()},
                .has_unmatched = durations.before.empty() || durations.after.empty()};
    const bool is_lone_shape = entries.before == nullptr || entries.after == nullptr;
    if (is_per_dispatch(work) && is_lone_shape) return total;
    const double dispatch_ratio =
        static_cast<double>(durations.after.size()) / static_cast<double>(durations.before.size());
    Both<double> weight{untimed_weight(entries.before),
                        untimed_weight(entries.after) * steps_.weight_of(entries)};
    if (is_per_dispatch(work) && !total.has_unmatched) weight = {1, 1 / dispatch_ratio};
    total.time = sum_dispatches(durations, weight);
    if (total.has_unmatched) {
      // New work counts as if it had always been done, unless it takes the place of what is gone.
      total.equal_work_ns = (is_taken_over_ ? total.time.before : total.time.after).judged;
    } else {
      total.equal_work_ns =
          total.time.before.judged * work.ratio * dispatch_ratio * weight.after / weight.before;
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

  TotalChange change_of(const Total& total, TotalChange change = {}) const {
    change.dispatches = total.dispatches;
    change.time = compare_times(total.time, request_.tolerance_percent, request_.run_noise_percent);
    if (is_doubtful_) {
      const bool depends_on_counts = total.dispatches.before != total.dispatches.after &&
                                     comparison_.basis != Basis::kDispatch;
      if (depends_on_counts) withhold_outcome(change.time, kDoubtfulTotal);
      return change;
    }
    change.less_work = !request_.same_result &&
                       total.equal_work_ns < (1 - kLeastLostShare) * total.time.before.judged;
    if (!total.has_unmatched) {
      change.speedup_at_equal_work = total.equal_work_ns / total.time.after.judged;
    }
    if (change.less_work && change.time.outcome != Outcome::kSlower) {
      withhold_outcome(change.time,
                       "It seems to do less work than before, so a shorter time proves nothing. " +
                           (total.has_unmatched ? advice_on_unmatched_
                                                : advice_on_less_work(comparison_, false)));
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
      comparison_.gpus.push_back(
          change_of(gpus_[i], {.label = sorted_gpus_.after[i].label(),
                               .minor = time(gpus_[i]) < kMinorGpuShare * busiest}));
    }
    std::ranges::stable_sort(comparison_.gpus, {}, [](const TotalChange& gpu) {
      return std::isnan(gpu.time.speedup.value) ? 0 : gpu.time.speedup.value;
    });
  }

  const ComparisonRequest& request_;
  const Steps& steps_;
  bool is_doubtful_;
  Comparison& comparison_;
  /// This is worded once, since that searches all unmatched kernels.
  std::string advice_on_unmatched_ = advice_on_less_work(comparison_, true);
  WorkMeter meter_;
  bool is_taken_over_;
  /// These two have one item for each of the comparison's kernels.
  std::vector<Total> kernels_;
  std::vector<Both<std::vector<const KernelReport*>>> entries_;
  /// These two are empty unless both runs have the same several GPUs.
  std::vector<Total> gpus_;
  Both<std::vector<GpuOfRank>> sorted_gpus_;
};

}  // namespace

bool have_same_gpus(const WorkloadPair& workload) {
  const auto [before, after] = workload;
  if (before->ranks == 1 && after->ranks == 1) return before->gpus.size() == after->gpus.size();
  return std::ranges::equal(sorted_gpus(*before), sorted_gpus(*after), {}, &GpuOfRank::rank,
                            &GpuOfRank::rank);
}

void add_totals(const ComparisonRequest& request, const Steps& steps, bool is_doubtful,
                Comparison& comparison) {
  Totals totals(request, steps, is_doubtful, comparison);
  for (KernelPair& pair : comparison.pairs) totals.add(pair);
  for (const UnmatchedKernel& one : comparison.unmatched) totals.add(one);
  const bool is_pair_within_run = is_one_workload(comparison.workload) && !request.pairs.empty();
  totals.finish(request.kernels.empty() && !is_pair_within_run);
}

}  // namespace ridge::analysis
