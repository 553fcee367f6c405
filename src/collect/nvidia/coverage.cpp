#include "collect/nvidia/coverage.h"

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include "base/number_text.h"
#include "base/text.h"
#include "collect/nvidia/likeness.h"
#include "model/short_name.h"

namespace ridge::collect::nvidia {
namespace {

/// Counters must stand for this much of a kernel's time to pass without remark.
constexpr double kEnoughShare = 0.75;

/// A default profile may leave this much of the GPU's time without counters. Start-up often has
/// more, and is not worth another run of the program unless it is a good deal more.
constexpr double kUncountedShare = 0.05;
constexpr double kShareWorthAnotherRun = 0.2;

/// A kernel with this share of the GPU's time is expected to have a listing.
constexpr double kShareWorthListing = 0.1;

/// The shapes of one kernel, taken together. Times are in nanoseconds.
struct Kernel {
  std::string_view name;
  double time = 0;
  /// These are the times of its series that have every counter.
  std::vector<double> counted_times;
  /// That of the dispatches that those stand for.
  double described_time = 0;
  /// That of the other dispatches whose shape was not counted either.
  double missed_time = 0;
  bool only_in_graphs = true;
  bool counted = false;
  bool rotated = false;
  bool unsteady = false;
  bool reads_long = false;

  bool is_complete() const { return !counted_times.empty(); }
};

void add_shape(const ShapeMeasurements& shape, Kernel& kernel) {
  kernel.time += shape.total_time;
  kernel.unsteady |= shape.unsteady;
  kernel.reads_long |= shape.reads_long();
  for (const Series& series : shape.series) {
    kernel.counted = true;
    kernel.rotated |= !series.was_replayed();
    if (series.complete) kernel.counted_times.push_back(series.duration);
  }
}

/// A counted dispatch stands for any that takes as long, since a shape may change with every step.
void add_described_time(const ShapeMeasurements& shape, Kernel& kernel) {
  for (const double duration : shape.durations) {
    const auto describes = [&](double counted) { return stands_for(counted, duration); };
    if (std::ranges::any_of(kernel.counted_times, describes)) {
      kernel.described_time += duration;
    } else if (std::ranges::none_of(shape.series, &Series::complete)) {
      kernel.missed_time += duration;
    }
  }
}

class Coverage {
 public:
  Coverage(const Execution& execution, std::span<const ShapeMeasurements> shapes) {
    for (const std::string& name : execution.shapes.kernels()) kernels_.push_back({name});
    for (uint32_t shape = 0; shape < shapes.size(); ++shape) {
      Kernel& kernel = kernels_[execution.shapes[shape].kernel];
      kernel.only_in_graphs &= !execution.direct_shapes.contains(shape);
      add_shape(shapes[shape], kernel);
      time_ += shapes[shape].total_time;
    }
    for (uint32_t shape = 0; shape < shapes.size(); ++shape) {
      add_described_time(shapes[shape], kernels_[execution.shapes[shape].kernel]);
    }
    std::ranges::stable_sort(kernels_, std::greater(), &Kernel::time);
  }

  size_t count(bool Kernel::* test) const {
    return static_cast<size_t>(std::ranges::count_if(kernels_, test));
  }

  /// Notes the kernels that pass a test, longest first, and leaves them out of later notes.
  void note(NoteCode code, std::string_view fault, std::string_view remedy, const auto& test) {
    std::vector<std::string> names;
    double time = 0;
    for (const Kernel& kernel : kernels_) {
      if (!test(kernel)) continue;
      names.push_back(short_kernel_name(kernel.name));
      time += kernel.time;
    }
    if (names.empty()) return;
    drop(test);
    notes_.push_back({std::move(code), fmt::format("{}: {}, with {}% of the GPU's time ({}). {}",
                                                   fault, count_of(names.size(), "kernel"),
                                                   brief(time_ > 0 ? 100 * time / time_ : 0),
                                                   list_some(names), remedy)});
  }

  void drop(const auto& test) { std::erase_if(kernels_, test); }

  double time_without_counters() const {
    double time = 0;
    for (const Kernel& kernel : kernels_) time += kernel.is_complete() ? 0 : kernel.time;
    return time;
  }

  const std::vector<Kernel>& kernels() const { return kernels_; }
  double time() const { return time_; }
  Notes& notes() { return notes_; }

 private:
  std::vector<Kernel> kernels_;
  double time_ = 0;
  Notes notes_;
};

void note_method(Coverage& coverage) {
  const size_t rotated = coverage.count(&Kernel::rotated);
  if (rotated == 0) return;
  coverage.notes().push_back(
      {NoteCode::counted_by_rotation,
       fmt::format("Counters were combined from several dispatches for {}, and taken by replay for "
                   "{}. If a kernel's dispatches do different work, use --replay kernel.",
                   count_of(rotated, "kernel"), coverage.count(&Kernel::counted) - rotated)});
}

/// Counting adds a few microseconds, and restoring memory displaces what the L2 held. Long kernels
/// do not notice, but for the others the reader must know.
void note_replay_overhead(Coverage& coverage) {
  const size_t kernels = coverage.count(&Kernel::reads_long);
  if (kernels == 0) return;
  coverage.notes().push_back(
      {NoteCode::replay_overhead,
       fmt::format("Times read a few us high, and rates low, for {} under {} that ran only while "
                   "counters were on. Launch them more often, or time them with ridge trace.",
                   count_of(kernels, "kernel"), brief_duration(kShortKernelNs))});
}

}  // namespace

std::vector<std::string> kernels_to_count_again(const Execution& execution,
                                                std::span<const ShapeMeasurements> shapes,
                                                const RunPlan& plan) {
  const Coverage coverage(execution, shapes);
  std::vector<Kernel> kernels = coverage.kernels();
  std::erase_if(kernels, [&](const Kernel& kernel) {
    return kernel.only_in_graphs || !plan.filter.takes_kernel(kernel.name);
  });
  std::ranges::stable_sort(kernels, std::greater(), &Kernel::missed_time);
  double missed_time = 0;
  for (const Kernel& kernel : kernels) missed_time += kernel.missed_time;
  if (missed_time <= kShareWorthAnotherRun * coverage.time()) return {};

  std::vector<std::string> names;
  for (auto kernel = kernels.begin(); missed_time > kUncountedShare * coverage.time(); ++kernel) {
    names.emplace_back(kernel->name);
    missed_time -= kernel->missed_time;
  }
  return names;
}

Notes describe_coverage(const Execution& execution, std::span<const ShapeMeasurements> shapes,
                        const RunPlan& plan) {
  Coverage coverage(execution, shapes);
  if (plan.replay != Replay::kApplication) note_method(coverage);
  note_replay_overhead(coverage);

  const DispatchFilter wanted{.kernels = plan.filter.kernels};
  coverage.drop([&](const Kernel& kernel) { return !wanted.takes_kernel(kernel.name); });
  coverage.note(
      NoteCode::graph_not_counted,
      "Kernels have times but no counters, because Ridge could not take their CUDA graphs apart",
      "Turn graphs off to count them.", [](const Kernel& kernel) { return kernel.only_in_graphs; });
  coverage.note(NoteCode::kernel_not_counted, "Collectives have times but no counters",
                "Counting runs a kernel alone, which would make them hang.",
                [&](const Kernel& kernel) { return !plan.filter.takes_kernel(kernel.name); });
  // Whoever chooses dispatches by number expects nothing of the others.
  if (!plan.filter.dispatches.empty()) return coverage.notes();

  if (plan.filter.kernels.empty() && plan.replay == Replay::kAuto &&
      coverage.time_without_counters() <= kUncountedShare * coverage.time()) {
    coverage.drop(std::not_fn(&Kernel::is_complete));
  }
  coverage.note(
      NoteCode::launches_unsteady,
      "Counters are missing, because the dispatches took too different times to be combined",
      "Profile again with --replay kernel, which needs only one dispatch.",
      [](const Kernel& kernel) { return kernel.unsteady && !kernel.is_complete(); });
  coverage.note(NoteCode::counters_missing, "Counters are missing",
                plan.replay == Replay::kAuto || plan.replay == Replay::kRotation
                    ? "Run more iterations, choose kernels with -k, or use --replay kernel."
                    : "Choose dispatches with -k and --dispatch.",
                [](const Kernel& kernel) { return !kernel.is_complete(); });
  coverage.note(
      NoteCode::launches_unlike,
      "Metrics describe only the dispatches that were counted, and others took different times",
      "To measure those others, profile again with -k NAME --dispatch N.",
      [](const Kernel& kernel) { return kernel.described_time < kEnoughShare * kernel.time; });
  return coverage.notes();
}

Notes describe_unlisted(const Execution& execution, std::span<const ShapeMeasurements> shapes,
                        const RunPlan& plan, const Listings& listings) {
  Coverage coverage(execution, shapes);
  coverage.drop([&](const Kernel& kernel) {
    return kernel.time < kShareWorthListing * coverage.time() ||
           !plan.filter.takes_kernel(kernel.name) ||
           std::ranges::count(listings.kernels, kernel.name, &Listing::kernel) > 0;
  });
  coverage.note(
      NoteCode::listing_missing,
      "Kernels have no source lines, because Ridge could not take their CUDA graphs apart",
      "Turn graphs off to see their instructions.",
      [](const Kernel& kernel) { return kernel.only_in_graphs; });
  if (plan.filter.dispatches.empty()) {
    coverage.note(NoteCode::listing_missing,
                  "Source lines are missing, because Ridge saw too late that these kernels matter",
                  "Profile again with -k NAME, or with --replay kernel.",
                  [](const Kernel&) { return true; });
  }
  return coverage.notes();
}

}  // namespace ridge::collect::nvidia
