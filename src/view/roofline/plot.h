#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"
#include "view/diagrams.h"

namespace ridge::view {

// These functions place kernels and their roofs on logarithmic axes, for every picture alike.

/// Gives the work that stands for a kernel in a plot, or null if it has no point.
const WorkRate* plotted_work(const RooflinePlace& place);

struct PlottedKernel {
  /// A click on its points selects the entry with this id.
  std::string id;
  std::string label;
  const KernelReport* kernel = nullptr;
  /// This is its counterpart in the baseline, if it has one.
  const KernelReport* baseline = nullptr;
};

/// This type stands for whichever work leads in each kernel.
inline constexpr std::string_view kLeadingWork;

/// Lists kLeadingWork, and then each type of work for which any of the kernels has points.
std::vector<std::string> plotted_types(std::span<const PlottedKernel> kernels, const Roofs& roofs);

/// There is no plot if there are neither points nor roofs.
std::optional<Plot> roofline_plot(std::span<const PlottedKernel> kernels, std::string_view type,
                                  const Roofs& roofs, const Roofs& baseline_roofs = {});

/// A terminal's plot is this many lines high.
inline constexpr int kPlotRows = 16;

/// Plots one kernel's leading work, if it has points, with a line below them for each one's label.
std::optional<Plot> labelled_plot(const Roofs& roofs, const KernelReport& kernel);

/// Skips some of the ticks, to leave no more than `most`.
std::vector<PlotTick> thinned(const std::vector<PlotTick>& ticks, size_t most);

}  // namespace ridge::view
