#include "analysis/timeline/collectives.h"
#include "base/ranges.h"

namespace ridge::analysis {

CauseReport exposed_collectives(const GpuOperations& operations, const Period& window,
                                const std::vector<std::string>& name_parts) {
  std::vector<bool> is_collective;
  for (const std::string& name : operations.recording->shapes.kernels()) {
    is_collective.push_back(std::ranges::any_of(
        name_parts, [&](const std::string& part) { return name.find(part) != std::string::npos; }));
  }
  CauseReport report{std::string(kCollectivesCause)};
  if (!contains(is_collective, true)) return report;

  BusyTime collectives;
  BusyTime others;
  for (const Operation& kernel : operations.all) {
    if (kernel.is_copy || kernel.overlap(window) == 0) continue;
    const bool counts = is_collective[operations.name_of(kernel)];
    (counts ? collectives : others)
        .add({std::max(kernel.start, window.start), std::min(kernel.end, window.end)});
    if (counts) ++report.gaps;
  }
  report.total_ns = collectives.total() - collectives.overlap(others);
  return report;
}

}  // namespace ridge::analysis
