#include "output/web/roofline_json.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "output/roofline_plot.h"

namespace ridge {
namespace {

constexpr int kMostTicks = 9;
constexpr double kClearance = 0.12;
constexpr double kDepthUnderBareRoofs = 10;
/// The type that stands for whichever work leads in each kernel.
constexpr std::string_view kLeadingWork;

/// Finer than a pixel, and a third as long as all the digits.
double rounded(double position) { return std::round(position * 1e4) / 1e4; }

Json spot_json(Spot spot) { return {rounded(spot.x), rounded(spot.y)}; }

std::optional<WorkRate> work_to_plot(const KernelReport* kernel, const Roofs& roofs,
                                     std::string_view type) {
  if (kernel == nullptr || !kernel->roofline) return std::nullopt;
  RooflinePlace place = *kernel->roofline;
  std::erase_if(place.work, [&](const WorkRate& work) {
    return type != kLeadingWork && roofs.work[work.work].name != type;
  });
  const WorkRate* work = plotted_work(place);
  return work == nullptr ? std::nullopt : std::optional(*work);
}

Json line_json(const RoofLine& line) {
  return {{"names", list_json(line.roofs, &Roof::name)},
          {"rate", rate_text(line.roof().value, line.roof())},
          {"measured", line.roof().measured},
          {"from", spot_json(line.from)},
          {"to", spot_json(line.to)}};
}

Json level_json(const Roof& level) {
  const Marker& marker = marker_of(level.name);
  return {{"name", level.name}, {"marker", marker.path}, {"hollow", marker.is_hollow}};
}

Json ticks_json(const LogAxis& axis, std::string (*text)(double)) {
  return list_json(axis.ticks(kMostTicks), [&](const LogAxis::Tick& tick) {
    return Json{{"at", rounded(tick.position)}, {"text", text(tick.value)}};
  });
}

Json work_json(const RooflinePlot& plot, const Roofs& roofs, const WorkRate& work) {
  const Roof& roof = roofs.work[work.work];
  const auto point_json = [&](const RooflinePoint& point) {
    return Json{{"level", roofs.levels[point.level].name},
                {"at", spot_json(plot.spot(work, point))},
                {"intensity", intensity_text(point.intensity)},
                {"percent_of_attainable", point.percent_of_attainable}};
  };
  return {{"type", roof.name},
          {"operation", operation_text(roof)},
          {"rate", rate_text(work.rate, roof)},
          {"points", list_json(work.points, point_json)}};
}

struct Series {
  const PlottedKernel* kernel = nullptr;
  WorkRate work;
  std::optional<WorkRate> baseline;
};

/// What the axes must reach. Without series it has no points, and stands for the roofs alone.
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

/// Null if there are neither points nor roofs.
Json plot_json(std::string_view type, const std::vector<Series>& series, const Roofs& roofs,
               const Roofs& baseline_roofs) {
  const std::vector<WorkRate> framed = work_to_frame(series, roofs);
  if (framed.empty()) return {};
  std::vector<const WorkRate*> pointers;
  std::set<std::string_view> operations;
  for (const WorkRate& work : framed) {
    pointers.push_back(&work);
    operations.insert(operation_text(roofs.work[work.work]));
  }
  const RooflinePlot plot(roofs, pointers, kClearance);
  const auto series_json = [&](const Series& one) {
    return Json{
        {"id", one.kernel->id},
        {"label", one.kernel->label},
        {"work", work_json(plot, roofs, one.work)},
        {"baseline", one.baseline ? work_json(plot, baseline_roofs, *one.baseline) : Json()}};
  };
  return {{"type", type},
          {"operations", operations},
          {"x_ticks", ticks_json(plot.intensity, intensity_tick_text)},
          {"y_ticks", ticks_json(plot.rate, rate_tick_text)},
          {"levels", list_json(roofs.levels, level_json)},
          {"slopes", list_json(plot.slopes, line_json)},
          {"ceilings", list_json(plot.ceilings, line_json)},
          {"series", list_json(series, series_json)}};
}

}  // namespace

Json roofline_plots_json(std::span<const PlottedKernel> kernels, const Roofs& roofs,
                         const Roofs& baseline_roofs) {
  std::vector<std::string_view> types = {kLeadingWork};
  for (const Roof& roof : roofs.work) types.emplace_back(roof.name);
  Json plots = Json::array();
  for (const std::string_view type : types) {
    std::vector<Series> series;
    for (const PlottedKernel& one : kernels) {
      if (auto work = work_to_plot(one.kernel, roofs, type)) {
        series.push_back(
            {&one, std::move(*work), work_to_plot(one.baseline, baseline_roofs, type)});
      }
    }
    if (series.empty() && type != kLeadingWork) continue;
    Json plot = plot_json(type, series, roofs, baseline_roofs);
    if (!plot.is_null()) plots.push_back(std::move(plot));
  }
  return plots;
}

}  // namespace ridge
