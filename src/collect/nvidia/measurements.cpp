#include "collect/nvidia/measurements.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/statistics.h"
#include "collect/nvidia/likeness.h"

namespace ridge::collect::nvidia {
namespace {

/// The times of the turns that have one.
std::vector<double> times_of(const Series& series) {
  std::vector<double> times;
  for (const Turn* turn : series.turns) {
    if (turn->duration() > 0) times.push_back(turn->duration());
  }
  return times;
}

void add_series(Series series, size_t pass_count, ShapeMeasurements& shape) {
  if (std::vector<double> times = times_of(series); !times.empty()) {
    const auto [shortest, longest] = min_and_max(times);
    if (!is_steady(shortest, longest)) {
      shape.unsteady = true;
      return;
    }
    series.duration = median_in_place(times);
  }
  series.complete = series.was_replayed() || series.turns.size() == pass_count;
  shape.series.push_back(std::move(series));
}

/// A formula may take its terms from several passes, so each pass must hold the same series.
void keep_fullest(std::vector<Series>& all) {
  if (std::ranges::any_of(all, &Series::complete)) {
    std::erase_if(all, [](const Series& series) { return !series.complete; });
  } else if (!all.empty()) {
    all = {std::ranges::max(all, {}, [](const Series& series) { return series.turns.size(); })};
  }
}

/// A rotation sees the caches as the program leaves them, so it displaces a replay of like
/// dispatches.
void drop_distorted_replays(std::vector<Series>& all) {
  std::vector<double> rotated;
  for (const Series& series : all) {
    if (!series.was_replayed()) rotated.push_back(series.duration);
  }
  std::erase_if(all, [&](const Series& series) {
    const auto is_like = [&](double time) { return stands_for(series.duration, time); };
    return series.was_replayed() && series.duration < kReplayDistortsBelowNs &&
           std::ranges::any_of(rotated, is_like);
  });
}

void set_duration(const Turn& turn, const ShapeMeasurements& shape, Dispatch& dispatch) {
  if (dispatch.duration > 0) return;
  double counted = turn.duration();
  for (const Series& series : shape.series) {
    if (std::isnan(counted) && series.turns.front()->series == turn.series) {
      counted = series.duration;
    }
  }
  if (counted > 0) {
    dispatch.duration = shape.undisturbed_time(counted);
  } else if (!shape.undisturbed.empty()) {
    dispatch.duration = shape.undisturbed[shape.undisturbed.size() / 2];
  }
}

std::vector<std::vector<double>> durations_by_shape(const Execution& execution) {
  std::vector<std::vector<double>> durations(execution.shapes.size());
  for (const import::Sample& sample : execution.samples) {
    const Dispatch& dispatch = sample.dispatch;
    if (dispatch.duration > 0) durations[dispatch.shape].push_back(dispatch.duration);
  }
  return durations;
}

}  // namespace

bool ShapeMeasurements::reads_long() const {
  const auto is_short = [](const Series& one) { return one.duration < kShortKernelNs; };
  return undisturbed.empty() && std::ranges::any_of(series, is_short);
}

double ShapeMeasurements::undisturbed_time(double counted) const {
  if (std::isnan(counted)) return counted;
  // Narrower than stands_for: dispatches a tenth apart may share counters, but not their time.
  const double jitter = 1000 + 0.02 * counted;
  const auto first = std::ranges::lower_bound(undisturbed, counted - kCountingAddsNs - jitter);
  const auto last = std::ranges::upper_bound(undisturbed, counted + jitter);
  return first == last ? counted : first[(last - first) / 2];
}

std::vector<ShapeMeasurements> settle_measurements(Execution& execution) {
  std::vector<ShapeMeasurements> shapes;
  for (std::vector<double>& durations : durations_by_shape(execution)) {
    if (durations.empty()) durations = execution.times_again[static_cast<uint32_t>(shapes.size())];
    std::ranges::sort(durations);
    shapes.push_back({.undisturbed = std::move(durations)});
  }
  const auto dispatch_of = [&](const Turn& turn) -> Dispatch& {
    return execution.samples[turn.sample].dispatch;
  };

  std::map<int64_t, Series> by_id;
  for (const Turn& turn : execution.turns) {
    if (turn.values.empty()) continue;
    // A pass is taken again when its dispatch was disturbed.
    std::vector<const Turn*>& turns = by_id[turn.series].turns;
    std::erase_if(turns, [&](const Turn* earlier) { return earlier->pass == turn.pass; });
    turns.push_back(&turn);
  }
  for (auto& [id, series] : by_id) {
    ShapeMeasurements& shape = shapes[dispatch_of(*series.turns.front()).shape];
    add_series(std::move(series), execution.pass_count(), shape);
  }
  for (const Turn& turn : execution.turns) {
    set_duration(turn, shapes[dispatch_of(turn).shape], dispatch_of(turn));
  }
  for (const auto& [sample, usual_ns] : execution.rehearsed) {
    Dispatch& dispatch = execution.samples[sample].dispatch;
    dispatch.duration = shapes[dispatch.shape].undisturbed_time(usual_ns);
  }

  std::vector<std::vector<double>> durations = durations_by_shape(execution);
  for (size_t i = 0; i < shapes.size(); ++i) {
    keep_fullest(shapes[i].series);
    drop_distorted_replays(shapes[i].series);
    shapes[i].total_time = static_cast<double>(exact_sum(durations[i]));
    shapes[i].durations = std::move(durations[i]);
  }
  return shapes;
}

}  // namespace ridge::collect::nvidia
