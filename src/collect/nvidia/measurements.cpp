#include "collect/nvidia/measurements.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/statistics.h"
#include "collect/nvidia/likeness.h"

namespace ridge::nvidia {
namespace {

/// Series count equally in a mean, so the launches that each stands for must be about as many.
constexpr double kMostImbalance = 1.5;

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

/// Keeps the series that stands for most time, and those that weigh as much in the mean as they do
/// in the program. So a slow warm-up launch does not count as much as the thousand after it.
void keep_balanced(std::vector<Series>& all, std::span<const double> durations) {
  if (all.size() < 2) return;
  const auto launches_like = [&](const Series& series) {
    return static_cast<double>(std::ranges::count_if(
        durations, [&](double duration) { return stands_for(series.duration, duration); }));
  };
  std::vector<double> weights;
  std::vector<double> times;
  for (const Series& series : all) {
    const auto peers = std::ranges::count_if(all, [&](const Series& other) {
      const auto [shorter, longer] = std::minmax(series.duration, other.duration);
      return &other == &series || is_steady(shorter, longer);
    });
    weights.push_back(launches_like(series) / static_cast<double>(peers));
    times.push_back(launches_like(series) * series.duration);
  }
  const double main = weights[std::ranges::max_element(times) - times.begin()];
  std::vector<Series> kept;
  for (size_t i = 0; i < all.size(); ++i) {
    if (weights[i] <= main * kMostImbalance && main <= weights[i] * kMostImbalance) {
      kept.push_back(std::move(all[i]));
    }
  }
  all = std::move(kept);
}

void add_up_times(ShapeMeasurements& shape, std::span<const double> durations) {
  for (const double duration : durations) {
    shape.total_time += duration;
    const auto describes = [&](const Series& one) { return stands_for(one.duration, duration); };
    if (std::ranges::any_of(shape.series, describes)) shape.described_time += duration;
  }
}

std::vector<std::vector<double>> durations_by_shape(const Execution& execution) {
  std::vector<std::vector<double>> durations(execution.shapes.size());
  for (const auto& [process, dispatch] : execution.launches) {
    if (dispatch.duration > 0) durations[dispatch.shape].push_back(dispatch.duration);
  }
  return durations;
}

}  // namespace

double ShapeMeasurements::undisturbed_time(double counted) const {
  // Narrower than stands_for: launches a tenth apart may share counters, but not their time.
  const double jitter = 1000 + 0.02 * counted;
  const auto first = std::ranges::lower_bound(undisturbed, counted - kCountingAddsNs - jitter);
  const auto last = std::ranges::upper_bound(undisturbed, counted + jitter);
  return first == last ? counted : first[(last - first) / 2];
}

std::vector<ShapeMeasurements> settle_measurements(Execution& execution, bool keep_all) {
  std::vector<ShapeMeasurements> shapes;
  for (std::vector<double>& durations : durations_by_shape(execution)) {
    std::ranges::sort(durations);
    shapes.push_back({.undisturbed = std::move(durations)});
  }
  const auto dispatch_of = [&](const Turn& turn) -> Dispatch& {
    return execution.launches[turn.launch].dispatch;
  };

  std::map<int64_t, Series> by_id;
  for (const Turn& turn : execution.turns) {
    if (turn.values.empty()) continue;
    // A pass is taken again when its launch was disturbed.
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

  const std::vector<std::vector<double>> durations = durations_by_shape(execution);
  for (size_t i = 0; i < shapes.size(); ++i) {
    keep_fullest(shapes[i].series);
    if (!keep_all) keep_balanced(shapes[i].series, durations[i]);
    add_up_times(shapes[i], durations[i]);
  }
  return shapes;
}

}  // namespace ridge::nvidia
