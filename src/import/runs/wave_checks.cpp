#include "import/runs/wave_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"

namespace ridge::import {
namespace {

constexpr std::string_view kWaves = "SQ_WAVES";
constexpr double kGridWrap = 0x1p32;
/// The counter reads a few waves more than were launched, so a small grid proves nothing.
constexpr double kStrayWaves = 16;
constexpr double kLeastWaves = 256;

/// The waves of a dispatch, and those that were counted.
struct WaveCounts {
  const Recording& recording;
  const Pass& pass;
  const Column& counted;
  double wave_size;

  /// How many times 2^32 work-items are missing from the row's grid.
  int64_t lost_wraps(size_t row) const {
    const Launch& launch = launch_of(row);
    if (launch.grid < 0 || static_cast<double>(launch.grid) >= kGridWrap || launch.workgroup <= 0) {
      return 0;
    }
    const auto grid = static_cast<double>(launch.grid);
    const double wraps = std::round((counted[row] / waves_per_item(launch) - grid) / kGridWrap);
    const double waves = (grid + wraps * kGridWrap) * waves_per_item(launch);
    const bool fits = wraps >= 1 && wraps < 0x1p30 && std::abs(counted[row] - waves) <= kStrayWaves;
    return fits ? static_cast<int64_t>(wraps) : 0;
  }

  /// How many times the row's grid was counted, or 0 if that is no whole number or cannot be told.
  int64_t repeats(size_t row) const {
    const Launch& launch = launch_of(row);
    if (launch.workgroup <= 0) return 0;
    const double waves = static_cast<double>(launch.grid) * waves_per_item(launch);
    const double times = std::round(counted[row] / waves);
    const bool fits = waves >= kLeastWaves && times < kLeastWaves &&
                      std::abs(counted[row] - times * waves) <= times * kStrayWaves;
    return fits ? static_cast<int64_t>(times) : 0;
  }

  const Launch& launch_of(size_t row) const {
    return recording.shapes[recording.dispatches[pass.dispatches[row]].shape].launch;
  }
  double waves_per_item(const Launch& launch) const {
    const auto items = static_cast<double>(launch.workgroup);
    return std::ceil(items / wave_size) / items;
  }
};

size_t restore_grids(const Pass& pass, const WaveCounts& waves, Recording& recording) {
  size_t restored = 0;
  for (size_t row = 0; row < pass.dispatches.size(); ++row) {
    const int64_t wraps = waves.lost_wraps(row);
    if (wraps == 0) continue;
    uint32_t& index = recording.dispatches[pass.dispatches[row]].shape;
    Shape shape = recording.shapes[index];
    shape.launch.grid += wraps * static_cast<int64_t>(kGridWrap);
    index = recording.shapes.intern(std::string(recording.shapes.kernel_name(index)), shape.gpu,
                                    shape.launch);
    ++restored;
  }
  return restored;
}

/// Kernel replay counts each dispatch once for each group of counters, and some outputs add up the
/// groups. Nothing tells how many groups had a counter, so none can be divided back.
void remove_summed_counts(Pass& pass, const WaveCounts& waves, Notes& notes) {
  std::map<int64_t, size_t> rows_by_repeats;
  size_t repeated = 0;
  std::vector<bool> is_sound(pass.dispatches.size());
  for (size_t row = 0; row < is_sound.size(); ++row) {
    const int64_t repeats = waves.repeats(row);
    if (repeats > 1) ++rows_by_repeats[repeats];
    repeated += repeats > 1 ? 1 : 0;
    is_sound[row] = repeats == 1;  // The kernels of a graph are not replayed.
  }
  // Replay repeats all dispatches equally often, but one that was preempted counts its waves again.
  const auto usual = std::ranges::find_if(
      rows_by_repeats, [&](const auto& entry) { return 2 * entry.second > repeated; });
  if (usual == rows_by_repeats.end()) return;
  for (Counter& counter : pass.counters) {
    for (size_t row = 0; row < is_sound.size(); ++row) {
      if (!is_sound[row]) counter.values.set_absent(row);
    }
    counter.damaged = true;
  }
  const auto [repeats, rows] = *usual;
  notes.push_back(
      {NoteCode::counts_summed,
       fmt::format("{0} has {1} times the waves of the grid in {2}, so it adds up {1} passes of "
                   "kernel replay. Their counts are left out, since any may be such a sum. Record "
                   "without kernel replay, or name each counter in one group only.",
                   pass.name, repeats, count_of(rows, "dispatch"))});
}

}  // namespace

void check_waves(Recording& recording) {
  const std::optional<double> wave_size = find_fact(recording.device.facts, "wave_size");
  if (!wave_size) return;
  size_t restored = 0;
  for (Pass& pass : recording.passes) {
    const auto counter = std::ranges::find(pass.counters, kWaves, &Counter::name);
    if (counter == pass.counters.end()) continue;
    const WaveCounts waves{recording, pass, counter->values, *wave_size};
    restored += restore_grids(pass, waves, recording);
    // Only rocprofv3 itself replays kernels.
    if (recording.hand_picked_counters) remove_summed_counts(pass, waves, recording.notes);
  }
  if (restored == 0) return;
  recording.notes.push_back(
      {NoteCode::grid_repaired,
       fmt::format("The grid of {} was recorded in 32 bits, and is restored from "
                   "the waves that were counted.",
                   count_of(restored, "dispatch"))});
}

}  // namespace ridge::import
