#pragma once

#include <span>
#include <string>
#include <string_view>

#include "output/svg/svg.h"
#include "report/report.h"

namespace ridge::output {

/// The roofline's plot and its legend share one picture of this size.
inline constexpr double kPictureWidth = 1240;
inline constexpr double kPictureMargin = 28;

/// A series is a kernel as the plot and the legend both show it.
struct Series {
  const KernelReport* kernel = nullptr;
  /// This is null if it has no points.
  const WorkRate* work = nullptr;
  std::string_view color;
  /// This ties its points to its line of the legend, and is empty if it has no such line.
  std::string tag;
};

/// Draws the plot and its key, if any series has points, and returns the bottom.
double draw_roofline_figure(Svg& svg, const Roofs& roofs, std::span<const Series> series,
                            double top);

}  // namespace ridge::output
