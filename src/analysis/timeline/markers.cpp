#include "analysis/timeline/markers.h"

#include <limits>
#include <map>
#include <tuple>

#include "base/ranges.h"
#include "model/launching.h"

namespace ridge::analysis {
namespace {

/// A range that may end on another thread than it began on is recorded under none.
std::vector<uint32_t> find_process_threads(const std::vector<Timeline::Thread>& threads) {
  std::map<int64_t, uint32_t> by_process;
  for (uint32_t i = 0; i < threads.size(); ++i) {
    if (threads[i].tid <= 0) by_process.emplace(threads[i].pid, i);
  }
  return mapped(threads, [&](const Timeline::Thread& thread) {
    const auto found = by_process.find(thread.pid);
    return found == by_process.end() || thread.tid <= 0 ? kNoRow : found->second;
  });
}

}  // namespace

std::vector<uint32_t> intern_all(const std::vector<std::string>& texts, Names& names) {
  return mapped(texts, [&](const std::string& text) { return names.intern(text); });
}

Markers::Markers(const Timeline& timeline)
    : timeline_(timeline),
      marker_of_range_(timeline.ranges.size(), kNoRow),
      parent_(timeline.ranges.size(), kNoRow),
      steps_by_thread_(timeline.threads.size()),
      process_of_thread_(find_process_threads(timeline.threads)) {
  std::vector<uint32_t> marker_of_name(timeline.names.size(), kNoRow);
  std::vector<std::vector<uint32_t>> by_thread(timeline.threads.size());
  for (uint32_t i = 0; i < timeline.ranges.size(); ++i) {
    const Timeline::Span& range = timeline.ranges[i];
    if (range.end == range.start) continue;
    uint32_t& marker = marker_of_name[range.name];
    if (marker == kNoRow) marker = names_.intern(without_serials(timeline.names[range.name]));
    marker_of_range_[i] = marker;
    by_thread[range.thread].push_back(i);
  }
  for (size_t i = 0; i < by_thread.size(); ++i) add_steps(by_thread[i], steps_by_thread_[i]);
}

/// Ranges need not nest, so the innermost is the one that began last among those that are open.
void Markers::add_steps(std::vector<uint32_t>& ranges, std::vector<Step>& steps) {
  const std::vector<Timeline::Span>& all = timeline_.ranges;
  std::ranges::stable_sort(ranges, [&](uint32_t a, uint32_t b) {
    return std::tie(all[a].start, all[b].end) < std::tie(all[b].start, all[a].end);
  });
  std::vector<uint32_t> open;
  const auto top = [&] { return open.empty() ? kNoRow : open.back(); };
  const auto close_until = [&](int64_t time) {
    while (!open.empty() && all[open.back()].end <= time) {
      const int64_t end = all[open.back()].end;
      while (!open.empty() && all[open.back()].end <= end) open.pop_back();
      steps.push_back({end, top()});
    }
  };
  steps.reserve(2 * ranges.size());
  for (const uint32_t range : ranges) {
    close_until(all[range].start);
    parent_[range] = top();
    open.push_back(range);
    steps.push_back({all[range].start, range});
  }
  close_until(std::numeric_limits<int64_t>::max());
}

uint32_t Markers::innermost_on(uint32_t thread, int64_t time, Finger& finger) const {
  const std::vector<Step>& steps = steps_by_thread_[thread];
  const auto next =
      finger.partition_point(steps, [&](const Step& step) { return step.start <= time; });
  return next == steps.begin() ? kNoRow : std::prev(next)->range;
}

uint32_t Markers::innermost(const Point& point, Finger& finger) const {
  const uint32_t own = innermost_on(point.thread, point.time, finger);
  const uint32_t process = process_of(point.thread);
  return own != kNoRow || process == kNoRow ? own : innermost_on(process, point.time, finger);
}

std::optional<Markers::Point> Markers::launch_of(const Timeline::Kernel& kernel) const {
  const Timeline::Span* span = launching_span(timeline_, kernel);
  if (span == nullptr) return std::nullopt;
  return Point{span->thread, span->start};
}

DispatchMarkers Markers::of_dispatches(size_t dispatch_count) const {
  if (names_.size() == 0) return {};
  DispatchMarkers markers{names_, std::vector(dispatch_count, kNoRow)};
  Finger finger;
  for (const Timeline::Kernel& kernel : timeline_.kernels) {
    markers.of_dispatch[kernel.dispatch] =
        marker_of(kernel.call == kNoRow ? kernel.range : innermost(*launch_of(kernel), finger));
  }
  return markers;
}

uint32_t Markers::covering(uint32_t thread, const Period& window) const {
  // Whatever covers half of the window covers its middle.
  Finger finger;
  uint32_t range = innermost({thread, window.start + window.length() / 2}, finger);
  const auto covered = [&] {
    return window.overlap({timeline_.ranges[range].start, timeline_.ranges[range].end});
  };
  while (range != kNoRow && 2 * covered() < window.length()) range = parent_[range];
  return range;
}

}  // namespace ridge::analysis
