#include "analysis/timeline/operations.h"

#include <fmt/core.h>
#include <tbb/parallel_sort.h>

#include <cmath>
#include <limits>
#include <span>
#include <tuple>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

/// Where the operations of one of the timeline's streams go.
struct Place {
  GpuOperations* gpu = nullptr;
  uint32_t stream = 0;
};

/// Copies name no hardware queue, so they join the kernels of their stream if it has any.
std::vector<Place> place_streams(const Timeline& timeline, std::map<int64_t, GpuOperations>& gpus) {
  std::vector<Place> places(timeline.streams.size());
  std::map<std::tuple<int64_t, int64_t, int64_t>, Place> known;
  for (const bool has_queue : {true, false}) {
    for (size_t i = 0; i < places.size(); ++i) {
      const Timeline::Stream& stream = timeline.streams[i];
      const auto gpu = gpus.find(stream.gpu);
      if (gpu == gpus.end() || (stream.queue != kUnknown) != has_queue) continue;
      const Place own{&gpu->second, static_cast<uint32_t>(gpu->second.streams.size())};
      const auto [first, added] = known.try_emplace({stream.pid, stream.gpu, stream.stream}, own);
      const bool joins = !added && !has_queue && stream.stream != kUnknown;
      places[i] = joins ? first->second : own;
      if (!joins) gpu->second.streams.push_back(stream);
    }
  }
  return places;
}

/// The kernels come first, and then the copies. Each kind is mostly in order already.
void sort_by_start(std::vector<Operation>& operations) {
  const auto earlier = [](const Operation& a, const Operation& b) {
    if (a.start != b.start) return a.start < b.start;
    return std::tuple(a.end, a.is_copy, a.index) < std::tuple(b.end, b.is_copy, b.index);
  };
  const auto copies =
      std::ranges::partition_point(operations, [](auto& one) { return !one.is_copy; });
  for (std::span kind :
       {std::span(operations.begin(), copies), std::span(copies, operations.end())}) {
    tbb::parallel_sort(kind, earlier);
  }
  std::inplace_merge(operations.begin(), copies, operations.end(), earlier);
}

std::string stream_name(const Timeline::Stream& stream, bool with_process) {
  std::vector<std::string> parts;
  if (stream.stream != kUnknown) parts.push_back(fmt::format("stream {}", stream.stream));
  if (stream.queue != kUnknown) parts.push_back(fmt::format("queue {}", stream.queue));
  if (parts.empty()) parts.emplace_back("no stream");
  if (with_process && stream.pid != kUnknown) {
    parts.push_back(fmt::format("process {}", stream.pid));
  }
  return join(parts, ", ");
}

}  // namespace

std::vector<std::string> GpuOperations::stream_names() const {
  const int64_t first = streams[all.front().stream].pid;
  const bool is_shared = std::ranges::any_of(
      all, [&](const Operation& operation) { return streams[operation.stream].pid != first; });
  return mapped(streams, [&](const auto& stream) { return stream_name(stream, is_shared); });
}

std::map<int64_t, GpuOperations> operations_by_gpu(const Recording& recording) {
  const Timeline& timeline = *recording.timeline;
  std::vector<size_t> kernels_of_stream(timeline.streams.size());
  for (const Timeline::Kernel& kernel : timeline.kernels) ++kernels_of_stream[kernel.stream];
  std::map<int64_t, size_t> counts;
  for (size_t i = 0; i < kernels_of_stream.size(); ++i) {
    if (kernels_of_stream[i] > 0) counts[timeline.streams[i].gpu] += kernels_of_stream[i];
  }
  std::map<int64_t, GpuOperations> gpus;
  for (const auto& [gpu, count] : counts) gpus[gpu].recording = &recording;
  for (const Timeline::Copy& copy : timeline.copies) ++counts[timeline.streams[copy.stream].gpu];
  for (auto& [gpu, operations] : gpus) operations.all.reserve(counts[gpu]);

  const std::vector<Place> places = place_streams(timeline, gpus);
  const auto add = [&](const Period& when, uint32_t index, uint32_t stream, bool is_copy) {
    const Place& place = places[stream];
    if (place.gpu != nullptr) place.gpu->all.emplace_back(when, index, place.stream, is_copy);
  };
  for (uint32_t i = 0; i < timeline.kernels.size(); ++i) {
    const Dispatch& dispatch = recording.dispatches[timeline.kernels[i].dispatch];
    add({dispatch.start, dispatch.start + std::llround(dispatch.duration)}, i,
        timeline.kernels[i].stream, false);
  }
  for (uint32_t i = 0; i < timeline.copies.size(); ++i) {
    const Timeline::Copy& copy = timeline.copies[i];
    add({copy.start, copy.end}, i, copy.stream, true);
  }
  for (auto& [gpu, operations] : gpus) sort_by_start(operations.all);
  return gpus;
}

int64_t first_start(const std::map<int64_t, GpuOperations>& gpus) {
  int64_t first = std::numeric_limits<int64_t>::max();
  for (const auto& [gpu, operations] : gpus) first = std::min(first, operations.all.front().start);
  return first;
}

}  // namespace ridge::analysis
