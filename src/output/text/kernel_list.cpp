#include "output/text/kernel_list.h"

#include "base/text.h"
#include "output/text/grid.h"
#include "output/text/workload_text.h"

namespace ridge {

void draw_kernel_list(Page& page, const WorkloadReport& workload,
                      std::span<const KernelReport> kernels, const NumberFormat& numbers,
                      const KernelReport* marked) {
  using Align = Grid::Align;
  constexpr size_t kMarkerWidth = 24;
  Grid grid({{"#", Align::kRight},
             {"Kernel", Align::kElastic},
             {"Calls", Align::kRight},
             {"Total", Align::kRight},
             {"Median", Align::kRight},
             {"Share", Align::kRight},
             {"Limit"},
             {"Marker"}});
  for (const KernelReport& kernel : kernels) {
    const Style style = &kernel == marked ? Style::kBold : Style::kPlain;
    grid.add(std::to_string(kernel.index), style).add(kernel.label(), style);
    grid.add(std::to_string(kernel.dispatches));
    // Without counters there is no limit to show, and so room for the total.
    const std::optional<Durations>& times = kernel.durations;
    grid.add(times && !workload.has_counters ? numbers.duration(times->total) : "");
    grid.add(numbers.duration(times ? times->median : kAbsent));
    grid.add(percent_text(kernel.percent_of_time));
    const bool has_limit = kernel.verdict && kernel.verdict->names_a_limit();
    grid.add(kernel.verdict && workload.has_counters ? kernel.verdict->summary : "",
             has_limit ? Style::kPlain : Style::kDim);
    grid.add(kernel.group.empty() ? elide(printable(kernel.marker), kMarkerWidth) : "");
  }
  grid.draw(page);
}

}  // namespace ridge
