#pragma once

#include <span>
#include <string>

#include "output/json/json_text.h"
#include "report/report.h"

namespace ridge {

struct PlottedKernel {
  /// What a click on it selects.
  std::string id;
  std::string label;
  const KernelReport* kernel = nullptr;
  /// Its counterpart in the baseline, if there is one.
  const KernelReport* baseline = nullptr;
};

/// A plot of each kernel's leading work, then one for each kind of work that any of them does.
Json roofline_plots_json(std::span<const PlottedKernel> kernels, const Roofs& roofs,
                         const Roofs& baseline_roofs = {});

}  // namespace ridge
