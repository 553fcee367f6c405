#pragma once

#include <span>
#include <string>
#include <string_view>

#include "output/svg/svg.h"
#include "report/report.h"

namespace ridge::output {

inline constexpr double kPictureWidth = 1240;
inline constexpr double kPictureMargin = 28;

/// A kernel as the plot and the legend both show it.
struct Series {
  const KernelReport* kernel = nullptr;
  /// Null if it has no points.
  const WorkRate* work = nullptr;
  std::string_view color;
  /// What ties its points to its line of the legend. Empty if it has no such line.
  std::string tag;
};

/// The plot and its key, if any series has points. Returns the bottom.
double draw_roofline_figure(Svg& svg, const Roofs& roofs, std::span<const Series> series,
                            double top);

}  // namespace ridge::output
