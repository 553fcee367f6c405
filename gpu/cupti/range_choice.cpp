#include "cupti/range_choice.h"

#include <algorithm>
#include <functional>

#include "collect/nvidia/likeness.h"

namespace ridge::collect::nvidia {
namespace {

/// Each costs a millisecond in every pass.
constexpr size_t kMostChosen = 256;

/// Programming the counters for one pass takes about this long.
constexpr double kProgrammingNs = 20e6;
/// A range's own session and checkpoints cost about as much as this many replays.
constexpr double kReplaysToSetUp = 3;

/// These launches have one shape, and take as long.
struct Work {
  TimedLaunch first;
  size_t chosen = 0;
  int launches = 0;
  double total_ns = 0;
};

bool is_covered(const TimedLaunch& launch) {
  return std::ranges::any_of(launch.site->kernel->measurements, [&](const auto& one) {
    return one.shape == launch.site->shape && stands_for(one.duration_ns, launch.duration_ns);
  });
}

bool does_same_work(const TimedLaunch& one, const TimedLaunch& other) {
  const auto [shorter, longer] = std::minmax(one.duration_ns, other.duration_ns);
  return one.site->shape == other.site->shape && is_steady(shorter, longer);
}

}  // namespace

std::vector<size_t> choose_uncovered(std::span<const TimedLaunch> launches) {
  std::vector<Work> works;
  for (size_t index = 0; index < launches.size(); ++index) {
    const TimedLaunch& launch = launches[index];
    if (is_covered(launch)) continue;
    auto work = std::ranges::find_if(
        works, [&](const Work& known) { return does_same_work(known.first, launch); });
    if (work == works.end()) work = works.insert(work, {launch});
    // The first may find the caches as the checkpoint left them, and later ones lengthen the
    // replay.
    if (++work->launches <= 2) work->chosen = index;
    work->total_ns += launch.duration_ns;
  }
  std::ranges::stable_sort(works, std::greater(), &Work::total_ns);
  works.resize(std::min(works.size(), kMostChosen));
  std::vector<size_t> chosen(works.size());
  std::ranges::transform(works, chosen.begin(), &Work::chosen);
  std::ranges::sort(chosen);
  return chosen;
}

bool is_worth_replaying(std::span<const TimedLaunch> launches, std::span<const size_t> chosen) {
  if (chosen.empty()) return false;
  double others_ns = 0;
  for (const TimedLaunch& launch : launches.first(chosen.back() + 1)) {
    others_ns += launch.duration_ns;
  }
  for (const size_t index : chosen) others_ns -= launches[index].duration_ns;
  return others_ns < (static_cast<double>(chosen.size()) - kReplaysToSetUp) * kProgrammingNs;
}

}  // namespace ridge::collect::nvidia
