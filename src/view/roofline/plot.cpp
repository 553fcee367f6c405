#include "view/roofline/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/text.h"
#include "view/format.h"
#include "view/roofline/geometry.h"

namespace ridge::view {
namespace {

constexpr size_t kMostTicks = 9;
constexpr double kClearance = 0.12;
constexpr double kDepthUnderBareRoofs = 10;
/// This type stands for whichever work leads in each kernel.
constexpr std::string_view kLeadingWork;

struct Series {
  const PlottedKernel* kernel = nullptr;
  WorkRate work;
  std::optional<WorkRate> baseline;
};

std::optional<WorkRate> work_to_plot(const KernelReport* kernel, const Roofs& roofs,
                                     std::string_view type) {
  if (kernel == nullptr || !kernel->roofline) return std::nullopt;
  RooflinePlace place;
  for (const WorkRate& work : kernel->roofline->work) {
    if (type == kLeadingWork || roofs.work[work.work].name == type) place.work.push_back(work);
  }
  const WorkRate* work = plotted_work(place);
  return work == nullptr ? std::nullopt : std::optional(*work);
}

/// Gives what the axes must reach. Without series it has no points, and stands for the roofs alone.
std::vector<WorkRate> work_to_frame(const std::vector<Series>& series, const Roofs& roofs) {
  std::vector<WorkRate> all;
  for (const Series& one : series) {
    all.push_back(one.work);
    // The baseline's roofs may be another chip's.
    if (one.baseline) all.emplace_back(*one.baseline).work = one.work.work;
  }
  const auto is_known = [](const Roof& roof) { return roof.value > 0; };
  if (!series.empty() || std::ranges::none_of(roofs.levels, is_known)) return all;
  for (size_t i = 0; i < roofs.work.size(); ++i) {
    if (is_known(roofs.work[i])) all.push_back({i, roofs.work[i].value / kDepthUnderBareRoofs});
  }
  return all;
}

std::vector<PlotLine> plot_lines(const std::vector<RoofLine>& lines) {
  std::vector<PlotLine> all;
  for (const RoofLine& line : lines) {
    const Roof& first = line.roof();
    all.push_back({.rate = rate_text(first.value, first),
                   .source = std::string(source_text(first)),
                   .is_measured = first.measured,
                   .from = line.from,
                   .to = line.to});
    for (const Roof* roof : line.roofs) all.back().names.push_back(roof->name);
  }
  return all;
}

std::vector<PlotTick> plot_ticks(const LogAxis& axis, std::string (*text)(double)) {
  std::vector<PlotTick> all;
  for (const auto& [value, position] : axis.ticks(std::numeric_limits<int>::max())) {
    all.push_back({position, text(value)});
  }
  return all;
}

PlotWork plot_work(const RooflineFrame& frame, const Roofs& roofs, const WorkRate& work) {
  const Roof& roof = roofs.work[work.work];
  PlotWork plotted{roof.name, rate_text(work.rate, roof)};
  for (const RooflinePoint& point : work.points) {
    plotted.points.push_back(
        {roofs.levels[point.level].name, frame.spot(work, point),
         fmt::format("{} {}/byte", intensity_text(point.intensity), operation_text(roof)),
         percent_text(point.percent_of_attainable)});
  }
  return plotted;
}

/// There is no plot if there are neither points nor roofs.
std::optional<Plot> plot_of(const std::vector<Series>& series, const Roofs& roofs,
                            const Roofs& baseline_roofs, double clearance) {
  const std::vector<WorkRate> framed = work_to_frame(series, roofs);
  if (framed.empty()) return std::nullopt;
  std::vector<const WorkRate*> pointers;
  std::set<std::string> operations;
  for (const WorkRate& work : framed) {
    pointers.push_back(&work);
    operations.emplace(operation_text(roofs.work[work.work]));
  }
  const auto per = [&](const std::string& unit) {
    return join({operations.begin(), operations.end()}, unit + " or ") + unit;
  };
  const RooflineFrame frame(roofs, pointers, clearance);
  Plot plot{.x_unit = per("/byte"),
            .y_unit = per("/s"),
            .x_ticks = plot_ticks(frame.intensity, intensity_tick_text),
            .y_ticks = plot_ticks(frame.rate, rate_tick_text),
            .slopes = plot_lines(frame.slopes),
            .ceilings = plot_lines(frame.ceilings)};
  for (const Roof& level : roofs.levels) {
    const Marker& marker = marker_of(level.name);
    plot.levels.push_back({level.name, std::string(marker.path), marker.is_hollow});
  }
  for (const auto& [kernel, work, baseline] : series) {
    plot.series.push_back({kernel->id, kernel->label, plot_work(frame, roofs, work)});
    if (baseline) plot.series.back().baseline = plot_work(frame, baseline_roofs, *baseline);
  }
  return plot;
}

}  // namespace

std::vector<Plot> roofline_plots(std::span<const PlottedKernel> kernels, const Roofs& roofs,
                                 const Roofs& baseline_roofs) {
  std::vector<std::string_view> types = {kLeadingWork};
  for (const Roof& roof : roofs.work) types.emplace_back(roof.name);
  std::vector<Plot> plots;
  for (const std::string_view type : types) {
    std::vector<Series> series;
    for (const PlottedKernel& one : kernels) {
      if (auto work = work_to_plot(one.kernel, roofs, type)) {
        series.push_back(
            {&one, std::move(*work), work_to_plot(one.baseline, baseline_roofs, type)});
      }
    }
    if (series.empty() && type != kLeadingWork) continue;
    if (std::optional<Plot> plot = plot_of(series, roofs, baseline_roofs, kClearance)) {
      plot->type = type;
      plot->x_ticks = thinned(plot->x_ticks, kMostTicks);
      plot->y_ticks = thinned(plot->y_ticks, kMostTicks);
      plots.push_back(std::move(*plot));
    }
  }
  return plots;
}

std::optional<Plot> labelled_plot(const Roofs& roofs, const KernelReport& kernel) {
  const std::optional<WorkRate> work = work_to_plot(&kernel, roofs, kLeadingWork);
  if (!work) return std::nullopt;
  const PlottedKernel plotted{kernel.id, kernel.label(), &kernel};
  return plot_of({{&plotted, *work}}, roofs, {},
                 static_cast<double>(work->points.size() + 1) / kPlotRows);
}

std::vector<PlotTick> thinned(const std::vector<PlotTick>& ticks, size_t most) {
  std::vector<PlotTick> some;
  for (size_t i = 0; i < ticks.size(); i += (ticks.size() - 1) / most + 1) some.push_back(ticks[i]);
  return some;
}

}  // namespace ridge::view
