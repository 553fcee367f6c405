#include "output/text/gain_text.h"

#include <fmt/core.h>

#include <cmath>

#include "base/number_text.h"

namespace ridge {

std::string bound_text(double speedup) {
  const int decimals = speedup < 3 ? 2 : 1;
  const double scale = std::pow(10, decimals);
  return with_decimals(std::ceil(speedup * scale - 1e-9) / scale, decimals) + 'x';
}

std::string gain_text(const Finding& finding) {
  if (std::isnan(finding.max_speedup)) return "Gain: not estimated.";
  const bool bounds_run = finding.max_run_speedup <= kUsefulBound;
  if (bounds_run && bound_text(finding.max_speedup) == bound_text(finding.max_run_speedup)) {
    return fmt::format("Gain: at most {} for this kernel and the run.",
                       bound_text(finding.max_speedup));
  }
  const std::string for_run =
      bounds_run ? bound_text(finding.max_run_speedup) + " for the run" : "";
  if (finding.max_speedup > kUsefulBound) {
    return "Gain: no useful bound for this kernel" + (bounds_run ? "; at most " + for_run : "") +
           '.';
  }
  return fmt::format("Gain: at most {} for this kernel{}.", bound_text(finding.max_speedup),
                     bounds_run ? " and " + for_run : "");
}

}  // namespace ridge
