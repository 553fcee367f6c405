#include "output/text/timeline_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/text/gain_text.h"
#include "output/text/grid.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

void draw_other_gpus(Page& page, const TimelineReport& timeline) {
  if (timeline.gpus.size() < 2) return;
  const GpuTimeline& idlest = *std::ranges::min_element(
      timeline.gpus, {}, [](const GpuTimeline& gpu) { return gpu.steady.kernel_percent; });
  if (&idlest == &timeline.gpus[timeline.busiest]) return;
  page.paragraph("  ", fmt::format("The idlest is {}, at {}.", idlest.label(),
                                   percent_text(idlest.steady.kernel_percent)));
}

void draw_steps(Page& page, const TimelineVerdict& verdict, size_t most_steps) {
  const auto steps = at_most(most_steps, verdict.findings);
  size_t number = 0;
  for (const TimelineFinding& step : steps) {
    const std::string call = step.call.empty() ? "" : fmt::format(" See {}.", step.call);
    page.paragraph(fmt::format("  {}. ", ++number), step.remedy + ' ' + step.evidence + call);
  }
  if (verdict.classification == "gpu_bound" || std::isnan(verdict.max_speedup)) return;
  page.remark(verdict.max_speedup > kUsefulBound
                  ? "Gain: no useful bound; hardly any of the time is computing."
                  : fmt::format("Gain: at most {} if the same computing ran back to back.",
                                bound_text(verdict.max_speedup)));
}

}  // namespace

std::string busy_strip(const BusyBins& bins, size_t width) {
  constexpr auto kBars =
      std::to_array<std::string_view>({"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  if (bins.empty()) return "";
  const size_t group = (bins.size() + width - 1) / width;
  std::string strip;
  for (size_t first = 0; first < bins.size(); first += group) {
    const auto part = std::span(bins).subspan(first, std::min(group, bins.size() - first));
    const double mean = std::reduce(part.begin(), part.end()) / static_cast<double>(part.size());
    // Any work at all shows.
    const auto height = static_cast<size_t>(std::lround(mean / 100 * (kBars.size() - 1)));
    strip += kBars[mean > 0 ? std::max<size_t>(height, 1) : 0];
  }
  return strip;
}

void draw_timeline_summary(Page& page, const TimelineReport& timeline, size_t most_steps) {
  constexpr size_t kStripWidth = 60;
  const TimelineVerdict& verdict = timeline.verdict;
  const GpuTimeline& gpu = timeline.gpus[timeline.busiest];
  page.end_line();
  page.paragraph("", to_upper(verdict.title), Style::kHeading);
  const std::string which =
      timeline.gpus.size() == 1
          ? ""
          : fmt::format("Of {} GPUs, {} has most to do. ", timeline.gpus.size(), gpu.label());
  page.paragraph("  ", which + verdict.evidence);
  draw_other_gpus(page, timeline);
  const std::string span = ' ' + brief_duration(static_cast<double>(gpu.span_ns));
  const size_t room = page.width() - std::min(page.width() - 1, span.size() + 4);
  page.add("  0 ", Style::kDim).add(busy_strip(gpu.kernel_bins, std::min(kStripWidth, room)));
  page.line(span, Style::kDim);
  draw_steps(page, verdict, most_steps);
}

void draw_timeline_change(Page& page, const TimelineReport& before, const TimelineReport& after) {
  using Align = Grid::Align;
  Grid grid({{""},
             {"Active span", Align::kRight},
             {"Steady span", Align::kRight},
             {"Kernels", Align::kRight},
             {"Class"}});
  const auto add = [&](std::string_view run, const TimelineReport& timeline) {
    const GpuTimeline& gpu = timeline.gpus[timeline.busiest];
    grid.add(run).add(brief_duration(static_cast<double>(gpu.span_ns)));
    grid.add(brief_duration(static_cast<double>(gpu.steady.span_ns)));
    grid.add(percent_text(gpu.steady.kernel_percent));
    grid.add(replace_all(timeline.verdict.classification, "_", " "));
  };
  add("Before", before);
  add("After", after);
  page.end_line();
  page.add("Timeline", Style::kBold)
      .line("   one run each, so small changes may be noise", Style::kDim);
  grid.draw(page);
}

}  // namespace ridge
