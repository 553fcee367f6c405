#include "view/roofline/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "view/format.h"
#include "view/roofline/labels.h"

namespace ridge::view {
namespace {

constexpr size_t kMostTicks = 9;
constexpr double kClearance = 0.12;
constexpr double kDepthUnderBareRoofs = 10;
/// These two are in decades. An axis has two ticks at least, so that its scale can be read.
constexpr double kMargin = 0.3;
constexpr double kLeastSpan = 2;

PlotLevel marked_level(const Roof& level) {
  // Each marker fits inside those before it, since a kernel's points often coincide. They are
  // listed by key, since a level's name depends on the chip.
  static const auto markers = std::to_array<PlotLevel>({
      {"roof.infinity_cache_bandwidth", "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0", true},
      {"roof.memory_bandwidth", "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0"},
      {"roof.l2_bandwidth", "M-4.5-4.5h9v9h-9z"},
      {"roof.l1_bandwidth", "M0-5.5l5 9h-10z"},
      {"roof.lds_bandwidth", "M0-5.5l4.5 5.5-4.5 5.5-4.5-5.5z"},
  });
  const auto* found = std::ranges::find(markers, level.key, &PlotLevel::name);
  PlotLevel marked = found != markers.end() ? *found : PlotLevel{"", "M-4-4l8 8m0-8l-8 8", true};
  marked.name = level.name;
  return marked;
}

bool has_logarithm(double value) { return value > 0 && std::isfinite(value); }

/// Gives "0.01" or "1e-6".
std::string intensity_tick_text(int exponent) {
  if (exponent < -3 || exponent > 4) return fmt::format("1e{}", exponent);
  return with_decimals(std::pow(10, exponent), std::max(-exponent, 0));
}

/// Gives "10 G" or "1 P". Rates come in thousands of millions.
std::string rate_tick_text(int exponent) {
  constexpr std::string_view kPrefixes = "kMGTPE";
  exponent += 9;
  if (exponent < 3 || exponent / 3 > std::ssize(kPrefixes)) return fmt::format("1e{}", exponent);
  return fmt::format("1{} {}", std::string(exponent % 3, '0'), kPrefixes[exponent / 3 - 1]);
}

/// An axis reaches from one logarithm to another.
struct LogAxis {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;

  void include(double value) {
    low = std::min(low, std::log10(value));
    high = std::max(high, std::log10(value));
  }

  double position(double logarithm) const { return (logarithm - low) / (high - low); }

  std::vector<PlotTick> ticks(std::string (*text)(int)) const {
    std::vector<PlotTick> all;
    for (int exponent = static_cast<int>(std::ceil(low)); exponent <= high; ++exponent) {
      all.push_back({position(exponent), text(exponent)});
    }
    return all;
  }
};

struct Axes {
  LogAxis intensity;
  LogAxis rate;

  /// Takes logarithms.
  Spot spot(double x, double y) const { return {intensity.position(x), rate.position(y)}; }
};

void add_line(std::vector<PlotLine>& lines, const Roof& roof) {
  if (!has_logarithm(roof.value)) return;
  const std::string rate = rate_text(roof.value, roof);
  const auto same = std::ranges::find_if(lines, [&](const PlotLine& line) {
    return line.value == roof.value && line.is_measured == roof.measured && line.rate == rate;
  });
  if (same == lines.end()) {
    lines.push_back({{roof.name}, roof.value, rate, std::string(source_text(roof)), roof.measured});
    std::ranges::stable_sort(lines, {}, &PlotLine::value);
  } else if (!contains(same->names, roof.name)) {
    same->names.push_back(roof.name);
  }
}

/// The axes show all points of the work, and where the plot's roofs meet. The lowest point is at
/// least `clearance` of the height above the bottom.
Axes axes_around(const std::vector<WorkRate>& all_work, const Plot& plot, double clearance) {
  LogAxis across;
  LogAxis up;
  for (const WorkRate& work : all_work) {
    up.include(work.rate);
    for (const RooflinePoint& point : work.points) across.include(point.intensity);
  }
  for (const PlotLine& ceiling : plot.ceilings) {
    up.include(ceiling.value);
    for (const PlotLine& slope : plot.slopes) across.include(ceiling.value / slope.value);
  }
  if (plot.ceilings.empty() && !plot.slopes.empty()) {
    up.include(plot.slopes.back().value * std::pow(10, across.high));
  }
  up.high += kMargin;
  up.low = up.high - std::max((up.high - up.low) / (1 - clearance), kLeastSpan);
  across.high += 2 * kMargin;
  across.low = std::min(across.low - 2 * kMargin, across.high - kLeastSpan);
  return {across, up};
}

/// In logarithms, a slope is y = x + bandwidth.
void place_lines(Plot& plot, const Axes& axes) {
  const auto& [intensity, rate] = axes;
  const double top = plot.ceilings.empty() ? rate.high : std::log10(plot.ceilings.back().value);
  for (PlotLine& slope : plot.slopes) {
    const double bandwidth = std::log10(slope.value);
    const double first = std::max(intensity.low, rate.low - bandwidth);
    const double last = std::min(intensity.high, top - bandwidth);
    slope.from = axes.spot(first, first + bandwidth);
    slope.to = axes.spot(last, last + bandwidth);
  }
  for (PlotLine& ceiling : plot.ceilings) {
    const double y = std::log10(ceiling.value);
    const double x = plot.slopes.empty() ? intensity.low : y - std::log10(plot.slopes.back().value);
    ceiling.from = axes.spot(x, y);
    ceiling.to = axes.spot(intensity.high, y);
  }
  std::erase_if(plot.slopes, [](const PlotLine& slope) { return slope.from.x >= slope.to.x; });
}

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

PlotWork plot_work(const Axes& axes, const Roofs& roofs, const WorkRate& work) {
  const Roof& roof = roofs.work[work.work];
  PlotWork plotted{roof.name, rate_text(work.rate, roof)};
  for (const RooflinePoint& point : work.points) {
    plotted.points.push_back(
        {roofs.levels[point.level].name,
         axes.spot(std::log10(point.intensity), std::log10(work.rate)),
         fmt::format("{} {}/byte", intensity_text(point.intensity), operation_text(roof)),
         std::isfinite(point.attainable) ? rate_text(point.attainable, roof) : "",
         percent_text(point.percent_of_attainable)});
  }
  return plotted;
}

std::optional<Plot> plot_of(const std::vector<Series>& series, const Roofs& roofs,
                            const Roofs& baseline_roofs, double clearance) {
  const std::vector<WorkRate> framed = work_to_frame(series, roofs);
  if (framed.empty()) return std::nullopt;
  Plot plot{.levels = mapped(roofs.levels, marked_level)};
  for (const Roof& level : roofs.levels) add_line(plot.slopes, level);
  std::set<std::string> operations;
  for (const WorkRate& work : framed) {
    add_line(plot.ceilings, roofs.work[work.work]);
    operations.emplace(operation_text(roofs.work[work.work]));
  }
  plot.x_unit = join({operations.begin(), operations.end()}, "/byte or ") + "/byte";
  plot.y_unit = join({operations.begin(), operations.end()}, "/s or ") + "/s";

  const Axes axes = axes_around(framed, plot, clearance);
  plot.least = {axes.intensity.low, axes.rate.low};
  plot.most = {axes.intensity.high, axes.rate.high};
  plot.x_ticks = axes.intensity.ticks(intensity_tick_text);
  plot.y_ticks = axes.rate.ticks(rate_tick_text);
  place_lines(plot, axes);
  for (const auto& [kernel, work, baseline] : series) {
    plot.series.push_back({kernel->id, kernel->label, plot_work(axes, roofs, work)});
    if (baseline) plot.series.back().baseline = plot_work(axes, baseline_roofs, *baseline);
  }
  return plot;
}

}  // namespace

const WorkRate* plotted_work(const RooflinePlace& place) {
  if (place.work.empty()) return nullptr;
  const WorkRate& work = place.work.front();
  const bool has_points =
      has_logarithm(work.rate) && !work.points.empty() &&
      std::ranges::all_of(work.points, has_logarithm, &RooflinePoint::intensity);
  return has_points ? &work : nullptr;
}

std::vector<std::string> plotted_types(std::span<const PlottedKernel> kernels, const Roofs& roofs) {
  std::vector<std::string> types = {std::string(kLeadingWork)};
  for (const Roof& roof : roofs.work) {
    const auto does_it = [&](const PlottedKernel& one) {
      return work_to_plot(one.kernel, roofs, roof.name).has_value();
    };
    if (std::ranges::any_of(kernels, does_it)) types.push_back(roof.name);
  }
  return types;
}

std::optional<Plot> roofline_plot(std::span<const PlottedKernel> kernels, std::string_view type,
                                  const Roofs& roofs, const Roofs& baseline_roofs) {
  std::vector<Series> series;
  for (const PlottedKernel& one : kernels) {
    if (auto work = work_to_plot(one.kernel, roofs, type)) {
      series.push_back({&one, std::move(*work), work_to_plot(one.baseline, baseline_roofs, type)});
    }
  }
  std::optional<Plot> plot = plot_of(series, roofs, baseline_roofs, kClearance);
  if (!plot) return std::nullopt;
  plot->type = type;
  plot->x_ticks = thinned(plot->x_ticks, kMostTicks);
  plot->y_ticks = thinned(plot->y_ticks, kMostTicks);
  return plot;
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
