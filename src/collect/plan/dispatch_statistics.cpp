#include "collect/plan/dispatch_statistics.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/ranges.h"
#include "base/statistics.h"

namespace ridge::collect {
namespace {

/// Throttling alone stretches the dispatches of a GEMM on an MI325X by a third either way, and a
/// neighbour on another stream adds a few microseconds to any kernel.
constexpr double kTypicalFactor = 4.0 / 3;
constexpr double kTypicalJitterNs = 4'000;
constexpr double kLeastTypicalShare = 0.75;

/// How far the mean time of a subset may lie from its shape's.
constexpr double kMeanTolerance = 0.1;
constexpr double kMeanJitterNs = 1'000;

}  // namespace

void DispatchStatistics::Subset::add(const Entry& entry) {
  dispatches += entry.wanted ? 1 : 0;
  typical += entry.typical ? 1 : 0;
  typical_ns += entry.typical ? entry.ns : 0;
}

DispatchStatistics::DispatchStatistics(const Recording& recording, const DispatchFilter& filter)
    : shapes_(recording.shapes.size()) {
  const std::vector<bool> takes_kernel = filter.takes_kernels(recording.shapes.kernels());

  std::map<std::pair<uint32_t, int64_t>, uint32_t> lanes;
  std::map<std::pair<uint32_t, uint32_t>, int64_t> dispatches_so_far;
  entries_.reserve(recording.dispatches.size());
  std::vector<std::vector<Entry*>> wanted(shapes_.size());
  for (const Dispatch& dispatch : recording.dispatches) {
    const Shape& shape = recording.shapes[dispatch.shape];
    const uint32_t lane =
        lanes.try_emplace({dispatch.process, shape.gpu}, lanes.size()).first->second;
    const int64_t number = ++dispatches_so_far[{lane, shape.kernel}];
    Entry& entry = entries_.emplace_back(
        Entry{.shape = dispatch.shape,
              .lane = lane,
              .number = number,
              // A dispatch without a time is still to be counted.
              .ns = std::fmax(dispatch.duration, 1),
              .wanted = takes_kernel[shape.kernel] && filter.takes_dispatch(number)});
    if (!entry.wanted) continue;
    wanted[dispatch.shape].push_back(&entry);
    ++shapes_[dispatch.shape].dispatches;
    shapes_[dispatch.shape].ns += entry.ns;
    total_ns_ += entry.ns;
    last_number_ = std::max(last_number_, number);
  }
  lanes_ = lanes.size();
  list_kernels(recording.shapes);
  for (size_t shape = 0; shape < wanted.size(); ++shape) {
    // The first dispatch finds the caches cold.
    if (wanted[shape].size() > 1) mark_typical(shape, std::span(wanted[shape]).subspan(1));
  }
}

void DispatchStatistics::list_kernels(const Shapes& shapes) {
  kernels_.resize(shapes.kernels().size());
  for (size_t shape = 0; shape < shapes_.size(); ++shape) {
    if (dispatches_of(shape) == 0) continue;
    Kernel& kernel = kernels_[shapes[shape].kernel];
    kernel.shapes.push_back(shape);
    kernel.dispatches += dispatches_of(shape);
    kernel.ns += time_of(shape);
  }
  std::erase_if(kernels_, [](const Kernel& kernel) { return kernel.shapes.empty(); });
  std::ranges::stable_sort(kernels_, {}, &Kernel::ns);
  for (Kernel& kernel : kernels_) {
    std::ranges::stable_sort(kernel.shapes, {}, [&](size_t shape) { return time_of(shape); });
  }
}

void DispatchStatistics::mark_typical(size_t shape, std::span<Entry* const> dispatches) {
  std::vector<double> times = mapped(dispatches, &Entry::ns);
  const double median = median_in_place(times);
  const auto is_typical = [&](double ns) {
    return ns > 1 &&
           std::max(ns, median) <= kTypicalFactor * std::min(ns, median) + kTypicalJitterNs;
  };
  const auto typical = static_cast<double>(std::ranges::count_if(times, is_typical));
  if (typical < kLeastTypicalShare * static_cast<double>(times.size())) return;

  Subset all;
  for (Entry* dispatch : dispatches) {
    dispatch->typical = is_typical(dispatch->ns);
    all.add(*dispatch);
  }
  shapes_[shape].steady = stands_for(shape, all);
}

std::vector<DispatchStatistics::Subset> DispatchStatistics::subsets_in(const Pass& pass) const {
  std::vector<Subset> subsets(shapes_.size());
  for (const uint32_t dispatch : pass.dispatches) {
    subsets[entries_[dispatch].shape].add(entries_[dispatch]);
  }
  return subsets;
}

bool DispatchStatistics::is_whole(size_t shape, const Subset& subset) const {
  return subset.dispatches > 0 && subset.dispatches == shapes_[shape].dispatches;
}

bool DispatchStatistics::stands_for(size_t shape, const Subset& subset) const {
  if (is_whole(shape, subset)) return true;
  if (subset.typical == 0) return false;
  const double mean = shapes_[shape].ns / static_cast<double>(shapes_[shape].dispatches);
  const double own_mean = subset.typical_ns / static_cast<double>(subset.typical);
  return std::abs(own_mean - mean) <= kMeanTolerance * mean + kMeanJitterNs;
}

void DispatchStatistics::drop_unwanted(Pass& pass) const {
  std::ranges::replace_if(
      pass.dispatches, [&](uint32_t dispatch) { return !entries_[dispatch].wanted; }, kNoRow);
}

void DispatchStatistics::drop_unrepresentative(Pass& pass) const {
  const std::vector<Subset> subsets = subsets_in(pass);
  for (uint32_t& dispatch : pass.dispatches) {
    const Entry& entry = entries_[dispatch];
    const Subset& subset = subsets[entry.shape];
    const bool keeps = is_whole(entry.shape, subset)
                           ? entry.wanted
                           : entry.typical && stands_for(entry.shape, subset);
    if (!keeps) dispatch = kNoRow;
  }
}

}  // namespace ridge::collect
