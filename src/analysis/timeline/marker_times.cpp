#include "analysis/timeline/marker_times.h"

#include <tbb/parallel_sort.h>

#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "base/finger.h"
#include "base/ranges.h"

namespace ridge::analysis {
namespace {

constexpr size_t kMostMarkers = 1000;
constexpr size_t kMostKernels = 10;

struct Launched {
  Markers::Point at;
  /// Its kernel's time; after accumulate(), that of all launches up to it.
  int64_t time = 0;
};

void accumulate(std::vector<Launched>& launches) {
  tbb::parallel_sort(launches, [](const Launched& a, const Launched& b) { return a.at < b.at; });
  for (size_t i = 1; i < launches.size(); ++i) launches[i].time += launches[i - 1].time;
}

void add_launches_within(const std::vector<Launched>& launches, uint32_t thread,
                         const Period& window, Finger& finger, MarkerReport& report) {
  const auto from = [&](int64_t time) {
    const Markers::Point point{thread, time};
    return finger.partition_point(launches, [&](const Launched& one) { return one.at < point; });
  };
  const auto time_before = [&](auto at) { return at == launches.begin() ? 0 : (at - 1)->time; };
  const auto first = from(window.start);
  const auto last = from(window.end);
  report.dispatches += static_cast<size_t>(last - first);
  report.kernel_ns += time_before(last) - time_before(first);
}

/// The ranges that are no marks, by thread and start.
std::vector<uint32_t> ranges_in_order(const Timeline& timeline, const Markers& markers) {
  std::vector<uint32_t> order(timeline.ranges.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](uint32_t range) { return markers.marker_of(range) == kNoRow; });
  tbb::parallel_sort(order, [&all = timeline.ranges](uint32_t a, uint32_t b) {
    return std::tie(all[a].thread, all[a].start) < std::tie(all[b].thread, all[b].start);
  });
  return order;
}

/// `reports` has one for each of the markers. A range inside another of its name adds no time.
void add_ranges(const Timeline& timeline, const Markers& markers,
                const std::vector<Launched>& launches, const std::vector<MarkerReport*>& reports) {
  std::vector<std::vector<uint32_t>> covered_threads(timeline.threads.size());
  for (uint32_t thread = 0; thread < covered_threads.size(); ++thread) {
    covered_threads[thread].push_back(thread);
    const uint32_t process = markers.process_of(thread);
    if (process != kNoRow) covered_threads[process].push_back(thread);
  }
  std::vector<Markers::Point> counted_until(reports.size(), {.thread = kNoRow});
  Finger finger;
  for (const uint32_t index : ranges_in_order(timeline, markers)) {
    const Timeline::Span& range = timeline.ranges[index];
    MarkerReport& report = *reports[markers.marker_of(index)];
    Markers::Point& until = counted_until[markers.marker_of(index)];
    ++report.ranges;
    const Period fresh{
        until.thread == range.thread ? std::max(range.start, until.time) : range.start, range.end};
    if (fresh.length() <= 0) continue;
    until = {range.thread, range.end};
    report.host_ns += fresh.length();
    for (const uint32_t thread : covered_threads[range.thread]) {
      add_launches_within(launches, thread, fresh, finger, report);
    }
  }
}

}  // namespace

void MarkerTimes::add(const Recording& recording, const Markers& markers,
                      const DispatchMarkers& innermost, const Query& query) {
  if (markers.names().size() == 0) return;
  const Timeline& timeline = *recording.timeline;
  const std::vector<uint32_t> marker_ids = intern_all(markers.names().all(), names_);
  const std::vector<uint32_t> kernel_ids = intern_all(recording.shapes.kernels(), kernel_names_);

  std::vector<Launched> launches;
  launches.reserve(timeline.kernels.size());
  for (const Timeline::Kernel& kernel : timeline.kernels) {
    const Dispatch& dispatch = recording.dispatches[kernel.dispatch];
    const Shape& shape = recording.shapes[dispatch.shape];
    const uint32_t marker = innermost.of_dispatch[kernel.dispatch];
    if (marker == kNoRow || !query.selection.has_gpu(shape.gpu)) continue;
    const int64_t time = std::llround(dispatch.duration);
    launches.emplace_back(*markers.launch_of(kernel), time);
    Dispatches& own = own_[{marker_ids[marker], kernel_ids[shape.kernel]}];
    ++own.count;
    own.time += time;
  }
  accumulate(launches);

  reports_.resize(names_.size());
  const auto reports = mapped(marker_ids, [&](uint32_t id) { return &reports_[id]; });
  add_ranges(timeline, markers, launches, reports);
}

void MarkerTimes::finish(TimelineReport& report) && {
  for (size_t i = 0; i < reports_.size(); ++i) reports_[i].name = names_[i];
  // Kernels of equal time keep this order.
  for (const auto& [key, dispatches] : std::map(own_.begin(), own_.end())) {
    MarkerReport& marker = reports_[key.first];
    marker.own_kernel_ns += dispatches.time;
    marker.kernels.push_back({kernel_names_[key.second], "", dispatches.count, dispatches.time});
  }
  report.marker_count = reports_.size();
  keep_largest(reports_, kMostMarkers,
               [](const MarkerReport& m) { return std::pair(m.kernel_ns, m.host_ns); });
  for (MarkerReport& marker : reports_) {
    keep_largest(marker.kernels, kMostKernels, &MarkerKernel::total_ns);
  }
  report.markers = std::move(reports_);
}

}  // namespace ridge::analysis
