#include "analysis/timeline/activity.h"

#include <limits>
#include <optional>

#include "base/ranges.h"
#include "base/statistics.h"
#include "base/text.h"
#include "model/copy_kind.h"

namespace ridge::analysis {
namespace {

constexpr size_t kMostStreams = 16;
constexpr int64_t kLongAgo = std::numeric_limits<int64_t>::min();

/// How long kernels of two or more streams ran at once.
int64_t stream_overlap(const GpuOperations& operations) {
  BusyTime overlap;
  // The latest end so far, its stream, and the latest end on any other.
  int64_t latest = kLongAgo;
  uint32_t stream = kNoRow;
  int64_t latest_elsewhere = kLongAgo;
  for (const Operation& kernel : operations.all) {
    if (kernel.is_copy) continue;
    const int64_t others = kernel.stream == stream ? latest_elsewhere : latest;
    if (others > kernel.start) overlap.add({kernel.start, std::min(kernel.end, others)});
    if (kernel.stream != stream) {
      latest_elsewhere = std::max(latest_elsewhere, std::min(latest, kernel.end));
    }
    if (kernel.end > latest) {
      latest = kernel.end;
      stream = kernel.stream;
    }
  }
  return overlap.total();
}

void measure_streams(const GpuOperations& operations, const Period& span, GpuTimeline& report) {
  struct Stream {
    size_t kernels = 0;
    size_t copies = 0;
    BusyTime busy;
    /// Only the streams that are shown have this.
    std::optional<BinnedTime> binned;
  };
  std::vector<Stream> streams(operations.streams.size());
  for (const Operation& operation : operations.all) {
    Stream& stream = streams[operation.stream];
    ++(operation.is_copy ? stream.copies : stream.kernels);
    stream.busy.add(operation);
  }
  std::vector<size_t> shown;
  for (size_t i = 0; i < streams.size(); ++i) {
    if (streams[i].kernels + streams[i].copies > 0) shown.push_back(i);
  }
  report.stream_count = shown.size();
  keep_largest(shown, kMostStreams, [&](size_t i) { return streams[i].busy.total(); });

  for (const size_t i : shown) streams[i].binned.emplace(span);
  for (const Operation& operation : operations.all) {
    if (auto& binned = streams[operation.stream].binned) binned->add(operation);
  }
  const std::vector<std::string> names = operations.stream_names();
  for (const size_t i : shown) {
    const auto& [kernels, copies, busy, binned] = streams[i];
    report.streams.push_back({names[i], kernels, copies, busy.total(),
                              percent_of(busy.total(), span.length()), binned->percents()});
  }
}

std::vector<CopyReport> measure_copies(const GpuOperations& operations) {
  std::map<Timeline::CopyKind, CopyReport> by_kind;
  for (const Operation& operation : operations.all) {
    if (!operation.is_copy) continue;
    const Timeline::Copy& copy = operations.timeline().copies[operation.index];
    CopyReport& kind = by_kind.try_emplace(copy.kind, CopyReport{.bytes = 0}).first->second;
    ++kind.copies;
    kind.total_ns += operation.length();
    kind.bytes += copy.bytes == kUnknown ? kAbsent : static_cast<double>(copy.bytes);
  }
  std::vector<CopyReport> kinds;
  for (auto& [id, kind] : by_kind) {
    kind.kind = to_lower(copy_kind_name(id));
    if (kind.total_ns > 0) kind.gb_per_second = kind.bytes / static_cast<double>(kind.total_ns);
    kinds.push_back(std::move(kind));
  }
  return kinds;
}

LaunchDelays summarize(std::vector<double>& delays) {
  if (delays.empty()) return {};
  return {delays.size(), median_in_place(delays), min_and_max(delays).second};
}

void measure_delays(const GpuOperations& operations, GpuTimeline& report) {
  std::vector<int64_t> busy_until(operations.streams.size(), kLongAgo);
  std::vector<double> latencies;
  std::vector<double> waits;
  latencies.reserve(operations.all.size());
  waits.reserve(operations.all.size());
  for (const Operation& operation : operations.all) {
    int64_t& until = busy_until[operation.stream];
    if (const Timeline::Span* call = operation.is_copy ? nullptr : operations.call_of(operation)) {
      // The host's and the GPU's clocks can disagree by more than a launch takes.
      const auto delay = static_cast<double>(std::max<int64_t>(0, operation.start - call->start));
      (until > call->start ? waits : latencies).push_back(delay);
    }
    until = std::max(until, operation.end);
  }
  report.latency = summarize(latencies);
  report.queued = summarize(waits);
}

void measure_busy_time(const GpuOperations& operations, const Period& span, GpuTimeline& report) {
  BinnedTime kernels(span);
  BinnedTime copies(span);
  BusyTime either;
  for (const Operation& operation : operations.all) {
    (operation.is_copy ? copies : kernels).add(operation);
    either.add(operation);
  }
  report.kernel_ns = kernels.total();
  report.copy_ns = copies.total();
  report.busy_ns = either.total();
  report.copy_overlap_ns = report.kernel_ns + report.copy_ns - report.busy_ns;
  report.busy_percent = percent_of(report.busy_ns, span.length());
  report.kernel_bins = kernels.percents();
  report.copy_bins = copies.percents();
}

}  // namespace

void measure_activity(const GpuOperations& operations, int64_t origin, GpuTimeline& report) {
  const std::vector<Operation>& all = operations.all;
  const Period span{all.front().start, std::ranges::max(all, {}, &Operation::end).end};
  report.start = span.start - origin;
  report.span_ns = span.length();
  report.stream_overlap_ns = stream_overlap(operations);
  report.copies = measure_copies(operations);
  measure_streams(operations, span, report);
  measure_delays(operations, report);
  measure_busy_time(operations, span, report);
}

}  // namespace ridge::analysis
