#include "analysis/checks/counter_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ridge::analysis {
namespace {

void note_dead_counters(const CounterIndex& counters, Notes& notes) {
  std::vector<std::string> dead;
  std::string advice;
  for (const auto& [sign, dead_dispatches, counted_dispatches] : counters.dead()) {
    dead.push_back(fmt::format("{} in {} of {}", join(sign->counters, " and "), dead_dispatches,
                               count_of(counted_dispatches, "dispatch")));
    if (!sign->advice.empty() && advice.find(sign->advice) == std::string::npos) {
      advice += ' ' + sign->advice;
    }
  }
  if (dead.empty()) return;
  notes.push_back({NoteCode::dead_counters,
                   fmt::format("Counters read 0 where they cannot be: {}. They did not count, so "
                               "metrics that need them leave those dispatches out.{}",
                               join(dead, "; "), advice)});
}

/// Asked for a level and its accumulator in one pass, ROCm 7.0 returns their sum under both names.
void check_accumulators(const Recording& recording, const import::CounterFilter& is_needed,
                        Notes& notes) {
  std::vector<std::string> summed;
  for (const Pass& pass : recording.passes) {
    for (const Counter& accumulator : pass.counters) {
      std::string_view name = accumulator.name;
      if (!name.ends_with(kAccumulatorSuffix)) continue;
      name.remove_suffix(kAccumulatorSuffix.size());
      const auto level = std::ranges::find(pass.counters, name, &Counter::name);
      if (level != pass.counters.end() && level->values.size() > 0 && level->values[0] > 0 &&
          level->values[0] == accumulator.values[0] && is_needed(accumulator.name)) {
        summed.push_back(accumulator.name);
      }
    }
  }
  if (summed.empty()) return;
  notes.push_back({NoteCode::accumulators_summed,
                   fmt::format("The profiler added each level counter to its accumulator ({}), so "
                               "occupancy and latencies may be about 1% too high.",
                               list_some(summed, 2))});
}

void check_channels(const CounterIndex& counters, const CheckedDevice& device, Notes& notes) {
  const auto channels = device.fact("l2_channels");
  if (counters.channels() == 0 || !channels || counters.channels() >= *channels) return;
  notes.push_back(
      {NoteCode::channels_incomplete,
       fmt::format("Only {} of the {} L2 channels were recorded one by one; per-channel "
                   "figures cover those.",
                   counters.channels(), *channels)});
}

/// Compares each of several copies of a column with the first, over the rows that both have.
void compare_copies(const Slice& slice, const std::vector<Input>& copies, std::string_view what,
                    std::map<size_t, Disagreement>& by_entry) {
  if (copies.size() < 2) return;
  std::vector<double> first(slice.size());
  std::vector<double> other(slice.size());
  slice.gather(copies.front(), first);
  std::vector<std::pair<double, double>> extremes(slice.groups().size(), {1, 1});
  for (const Input& copy : std::span(copies).subspan(1)) {
    slice.gather(copy, other);
    for (size_t g = 0; g < extremes.size(); ++g) {
      const Slice::Stretch rows = slice.groups()[g].rows;
      double first_sum = 0;
      double other_sum = 0;
      for (size_t row = rows.first; row < rows.first + rows.size; ++row) {
        if (std::isunordered(first[row], other[row])) continue;
        first_sum += first[row];
        other_sum += other[row];
      }
      if (first_sum <= 0 || other_sum <= 0) continue;
      auto& [least, most] = extremes[g];
      least = std::min(least, other_sum / first_sum);
      most = std::max(most, other_sum / first_sum);
    }
  }
  for (size_t g = 0; g < extremes.size(); ++g) {
    const double ratio = extremes[g].second / extremes[g].first;
    if (ratio == 1) continue;
    Disagreement& widest = by_entry[slice.groups()[g].entry];
    if (ratio > widest.ratio) widest = {ratio, std::string(what)};
  }
}

}  // namespace

Notes check_counters(const Recording& recording, const CounterIndex& counters,
                     const CheckedDevice& device, const import::CounterFilter& is_needed) {
  Notes notes;
  note_dead_counters(counters, notes);
  check_accumulators(recording, is_needed, notes);
  check_channels(counters, device, notes);
  return notes;
}

void compare_passes(const Slice& slice, const CounterIndex& counters, const Chip& chip,
                    std::map<size_t, Disagreement>& by_entry) {
  std::vector<Input> copies;
  for (size_t pass = 0; pass < counters.passes().size(); ++pass) {
    copies.push_back({.kind = Input::Kind::kDuration, .pass = pass});
  }
  compare_copies(slice, copies, "time", by_entry);

  for (const std::string& name : chip.never_zero_counters()) {
    const CounterPlaces* places = counters.find(name);
    if (places == nullptr) continue;
    copies.clear();
    for (const auto& [pass, counter] : places->copies) {
      copies.push_back({.pass = pass, .counter = counter});
    }
    compare_copies(slice, copies, name, by_entry);
  }
}

}  // namespace ridge::analysis
