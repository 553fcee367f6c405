#include "output/text/timeline_text.h"

#include <fmt/core.h>

#include <span>

#include "base/ranges.h"
#include "base/statistics.h"
#include "base/text.h"
#include "output/text/grid.h"
#include "output/text/timeline_summary.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

using Align = Grid::Align;

std::string words(std::string_view name) { return replace_all(name, "_", "-"); }

class TimelineTables {
 public:
  TimelineTables(Page& page, const TimelineReport& timeline, const TextOptions& options)
      : page_(page), timeline_(timeline), options_(options) {}

  void draw() {
    const GpuTimeline& gpu = timeline_.gpus[timeline_.busiest];
    draw_gpus();
    draw_streams(gpu);
    draw_causes(gpu);
    draw_gaps(gpu);
    draw_delays(gpu);
    draw_copies(gpu);
    if (timeline_.gpus.size() > 1) page_.remark("--gpu-id chooses the GPU of tables 22.2 to 22.6");
    draw_calls();
    draw_markers();
  }

 private:
  std::string time(auto nanoseconds) const {
    return options_.numbers.duration(static_cast<double>(nanoseconds));
  }

  template <class T>
  std::span<const T> listed(const std::vector<T>& all) const {
    return at_most(options_.listed_kernels, all);
  }

  /// A table with no rows is left out.
  void table(std::string_view title, const Grid& grid, size_t rows, size_t all_rows = 0) {
    if (rows == 0) return;
    page_.section(title);
    grid.draw(page_);
    if (all_rows > rows) page_.remark(fmt::format("and {} more", all_rows - rows));
  }

  void draw_gpus() {
    Grid grid({{"GPU"},
               {"Span", Align::kRight},
               {"Busy", Align::kRight},
               {"Kernels", Align::kRight},
               {"Copies", Align::kRight},
               {"Streams overlap", Align::kRight},
               {"Copies hidden", Align::kRight},
               {"Steady span", Align::kRight, true},
               {"Steady", Align::kRight}});
    const auto share = [](int64_t part, int64_t whole) {
      return percent_text(percent_of(part, whole));
    };
    for (const GpuTimeline& gpu : timeline_.gpus) {
      grid.add(gpu.label()).add(time(gpu.span_ns)).add(percent_text(gpu.busy_percent));
      grid.add(share(gpu.kernel_ns, gpu.span_ns));
      grid.add(gpu.copies.empty() ? "" : share(gpu.copy_ns, gpu.span_ns));
      grid.add(share(gpu.stream_overlap_ns, gpu.kernel_ns));
      grid.add(share(gpu.copy_overlap_ns, gpu.copy_ns));
      grid.add(time(gpu.steady.span_ns)).add(percent_text(gpu.steady.kernel_percent));
    }
    table("22.1 GPUs", grid, timeline_.gpus.size());
  }

  void draw_streams(const GpuTimeline& gpu) {
    constexpr size_t kStripWidth = 48;
    Grid grid({{"Stream"},
               {"Kernels", Align::kRight},
               {"Copies", Align::kRight},
               {"Busy", Align::kRight},
               {"Over the span", Align::kLeft, true}});
    const auto streams = listed(gpu.streams);
    for (const StreamReport& stream : streams) {
      grid.add(stream.name).add(std::to_string(stream.kernels));
      grid.add(gpu.copies.empty() ? "" : std::to_string(stream.copies));
      grid.add(percent_text(stream.busy_percent)).add(busy_strip(stream.bins, kStripWidth));
    }
    table("22.2 Streams of " + gpu.label(), grid, streams.size(), gpu.stream_count);
  }

  void draw_causes(const GpuTimeline& gpu) {
    Grid grid({{"Cause"},
               {"Times", Align::kRight},
               {"Total", Align::kRight},
               {"Share", Align::kRight},
               {"Host call", Align::kElastic}});
    for (const CauseReport& cause : gpu.steady.causes) {
      grid.add(cause.name).add(std::to_string(cause.gaps)).add(time(cause.total_ns));
      grid.add(percent_text(cause.percent)).add(cause.call);
    }
    table("22.3 Time Lost in the Steady Span", grid, gpu.steady.causes.size());
  }

  void draw_gaps(const GpuTimeline& gpu) {
    Grid grid({{"At", Align::kRight},
               {"Length", Align::kRight},
               {"Cause"},
               {"Set aside"},
               {"Host call"},
               {"Marker", Align::kElastic},
               {"Next kernel", Align::kElastic, !timeline_.markers.empty()}});
    for (const GapReport& gap : gpu.gaps) {
      grid.add(time(gap.start)).add(time(gap.duration)).add(gap.cause).add(words(gap.set_aside));
      const std::string share = with_decimals(percent_of(gap.call_ns, gap.duration), 0);
      grid.add(gap.call.empty() ? "" : fmt::format("{} ({}%)", gap.call, share));
      grid.add(gap.marker).add(gap.before);
    }
    table("22.4 Longest Gaps Between Kernels", grid, gpu.gaps.size());
  }

  void draw_delays(const GpuTimeline& gpu) {
    Grid grid(
        {{""}, {"Launches", Align::kRight}, {"Median", Align::kRight}, {"Max", Align::kRight}});
    const auto add = [&](std::string_view name, const LaunchDelays& delays) {
      if (delays.launches == 0) return;
      grid.add(name).add(std::to_string(delays.launches));
      grid.add(time(delays.median)).add(time(delays.max));
    };
    add("Latency, into an idle stream", gpu.latency);
    add("Queued behind earlier work", gpu.queued);
    table("22.5 From Launch to Start", grid, gpu.latency.launches + gpu.queued.launches);
  }

  void draw_copies(const GpuTimeline& gpu) {
    Grid grid({{"Kind"},
               {"Copies", Align::kRight},
               {"Total", Align::kRight},
               {"Bytes", Align::kRight},
               {"Rate", Align::kRight}});
    for (const CopyReport& copy : gpu.copies) {
      grid.add(words(copy.kind)).add(std::to_string(copy.copies)).add(time(copy.total_ns));
      grid.add(std::isnan(copy.bytes) ? "" : brief_bytes(copy.bytes));
      grid.add(std::isnan(copy.gb_per_second) ? "" : brief_rate(copy.gb_per_second, "B/s"));
    }
    table("22.6 Copies", grid, gpu.copies.size());
  }

  void draw_calls() {
    Grid grid({{"Function", Align::kElastic}, {"Calls", Align::kRight}, {"Total", Align::kRight}});
    const auto calls = listed(timeline_.calls);
    for (const CallReport& call : calls) {
      grid.add(call.name).add(std::to_string(call.calls)).add(time(call.total_ns));
    }
    table("22.7 Host Calls", grid, calls.size(), timeline_.call_count);
  }

  void draw_markers() {
    Grid grid({{"Marker", Align::kElastic},
               {"Ranges", Align::kRight},
               {"Host", Align::kRight},
               {"Launches", Align::kRight},
               {"Kernels", Align::kRight},
               {"Own", Align::kRight},
               {"Longest own kernel", Align::kElastic}});
    const auto markers = listed(timeline_.markers);
    for (const MarkerReport& marker : markers) {
      grid.add(marker.name).add(std::to_string(marker.ranges)).add(time(marker.host_ns));
      grid.add(std::to_string(marker.dispatches));
      grid.add(marker.dispatches == 0 ? "" : time(marker.kernel_ns));
      grid.add(marker.kernels.empty() ? "" : time(marker.own_kernel_ns));
      grid.add(marker.kernels.empty() ? "" : marker.kernels.front().short_name);
    }
    table("22.8 Marker Ranges", grid, markers.size(), timeline_.marker_count);
  }

  Page& page_;
  const TimelineReport& timeline_;
  const TextOptions& options_;
};

}  // namespace

void draw_timeline(Page& page, const TimelineReport& timeline, const TextOptions& options) {
  draw_timeline_summary(page, timeline, timeline.verdict.findings.size());
  TimelineTables(page, timeline, options).draw();
}

}  // namespace ridge
