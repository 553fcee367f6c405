#include "analysis/entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/kernel_filter.h"
#include "analysis/short_name.h"
#include "base/error.h"
#include "base/statistics.h"

namespace ridge {
namespace {

std::string describe_group(const KernelReport& kernel, const Grouping& group_by) {
  std::vector<std::string> parts;
  if (kernel.rank) parts.push_back(fmt::format("rank {}", *kernel.rank));
  if (kernel.gpu && group_by.gpu) parts.push_back(fmt::format("GPU {}", *kernel.gpu));
  if (kernel.dispatch_id) parts.push_back(fmt::format("dispatch {}", *kernel.dispatch_id));
  if (group_by.shape) {
    const Launch& launch = kernel.shapes.front().launch;
    parts.push_back(fmt::format("grid {}, workgroup {}", launch.grid, launch.workgroup));
    if (launch.lds > 0) parts.push_back(fmt::format("LDS {}", launch.lds));
  }
  return join(parts, ", ");
}

std::optional<Durations> summarize_durations(const std::vector<ShapeReport>& shapes) {
  std::vector<double> all;
  for (const ShapeReport& shape : shapes) {
    all.insert(all.end(), shape.durations.begin(), shape.durations.end());
  }
  if (all.empty()) return std::nullopt;
  const long double total = exact_sum(all);
  const auto [min, max] = min_and_max(all);
  return Durations{.dispatches = all.size(),
                   .total = static_cast<double>(total),
                   .mean = static_cast<double>(total / all.size()),
                   .median = median_in_place(all),
                   .min = min,
                   .max = max};
}

std::optional<Imbalance> imbalance_of(const std::map<std::string, double>& time_by_member) {
  if (time_by_member.size() < 2) return std::nullopt;
  const auto [least, most] =
      std::ranges::minmax_element(time_by_member, {}, [](const auto& m) { return m.second; });
  if (most->second == 0) return std::nullopt;
  double total = 0;
  for (const auto& member : time_by_member) total += member.second;
  const double mean = total / static_cast<double>(time_by_member.size());
  return Imbalance{time_by_member.size(), least->second,       mean,
                   most->second,          most->second / mean, most->first};
}

void add_imbalance(const std::map<std::pair<int64_t, int64_t>, double>& time_by_place,
                   KernelReport& kernel) {
  if (time_by_place.size() < 2) return;
  std::map<std::string, double> by_rank;
  std::map<std::string, double> by_gpu;
  for (const auto& [place, time] : time_by_place) {
    const auto [rank, gpu] = place;
    by_rank[fmt::format("rank {}", rank)] += time;
    by_gpu[rank == kUnknown ? fmt::format("GPU {}", gpu)
                            : fmt::format("GPU {} of rank {}", gpu, rank)] += time;
  }
  kernel.rank_imbalance = imbalance_of(by_rank);
  kernel.gpu_imbalance = imbalance_of(by_gpu);
}

}  // namespace

uint32_t Entries::kernel_named(const std::string& name) {
  const auto [found, added] =
      kernel_index_.try_emplace(name, static_cast<uint32_t>(kernels_.size()));
  if (added) kernels_.push_back({name});
  return found->second;
}

bool Entries::passes_filters(int64_t id, int64_t gpu) {
  ids_seen_ = {std::min(ids_seen_.first, id), std::max(ids_seen_.last, id)};
  bool in_range = query_.dispatches.empty();
  for (size_t i = 0; i < query_.dispatches.size(); ++i) {
    if (query_.dispatches[i].contains(id)) range_matched_[i] = in_range = true;
  }
  return in_range && (query_.gpus.empty() || std::ranges::count(query_.gpus, gpu) > 0);
}

Entries::Slot Entries::open_slot(uint32_t kernel, const Shape& shape, std::optional<int64_t> rank,
                                 int64_t id) {
  const Grouping& by = query_.group_by;
  auto index = static_cast<uint32_t>(entries_.size());
  if (!by.dispatch) {
    const std::tuple key(kernel, by.rank ? rank.value_or(kUnknown) : kUnknown,
                         by.gpu ? shape.gpu : kUnknown, by.shape ? shape.launch : Launch());
    index = entry_index_.try_emplace(key, index).first->second;
  }
  if (index == entries_.size()) {
    KernelReport& report = entries_.emplace_back(Entry{kernel}).report;
    if (by.dispatch) report.dispatch_id = id;
    if (by.gpu || by.dispatch) report.gpu = shape.gpu;
    if (by.rank || by.dispatch) report.rank = rank;
  }
  Entry& entry = entries_[index];
  const auto [place, added] =
      entry.shape_index.try_emplace(shape.launch, entry.report.shapes.size());
  if (added) entry.report.shapes.push_back({shape.launch});
  return {index, place->second, &entry.time_by_place[{rank.value_or(kUnknown), shape.gpu}]};
}

std::vector<uint32_t> Entries::add(const Recording& recording) {
  std::vector<uint32_t> kernel_of_shape(recording.shapes.size(), kNoRow);
  std::vector<Slot> slots(recording.shapes.size());
  std::vector<uint32_t> entry_of_dispatch;
  entry_of_dispatch.reserve(recording.dispatches.size());

  for (const Dispatch& dispatch : recording.dispatches) {
    const Shape& shape = recording.shapes[dispatch.shape];
    uint32_t& kernel = kernel_of_shape[dispatch.shape];
    if (kernel == kNoRow) {
      kernel = kernel_named(recording.shapes.kernel_name(dispatch.shape));
      gpus_seen_.insert(shape.gpu);
    }
    const bool timed = !std::isnan(dispatch.duration);
    ++kernels_[kernel].dispatches;
    if (timed) kernels_[kernel].total += dispatch.duration;
    if (!passes_filters(dispatch.id, shape.gpu)) {
      entry_of_dispatch.push_back(kNoRow);
      continue;
    }

    Slot& slot = slots[dispatch.shape];
    if (slot.entry == kNoRow || query_.group_by.dispatch) {
      slot = open_slot(kernel, shape, recording.rank, dispatch.id);
    }
    entry_of_dispatch.push_back(slot.entry);
    KernelReport& report = entries_[slot.entry].report;
    ++report.dispatches;
    ++report.shapes[slot.shape].dispatches;
    if (timed) {
      report.shapes[slot.shape].durations.push_back(dispatch.duration);
      *slot.time += dispatch.duration;
    }
    // Which kernels -k selects is known only at the end, so each entry brings enough.
    const size_t listed = query_.kernels.empty() ? listed_.size() : report.dispatches - 1;
    if (listed < query_.listed_dispatches) {
      listed_.push_back(
          {dispatch.id, slot.entry, shape.gpu, recording.rank, shape.launch, dispatch.duration});
    }
  }
  return entry_of_dispatch;
}

void Entries::check_filters_matched() const {
  for (size_t i = 0; i < query_.dispatches.size(); ++i) {
    if (range_matched_[i]) continue;
    const auto [first, last] = query_.dispatches[i];
    throw UsageError("no dispatch has {}; the ids run from {} to {}",
                     first == last ? fmt::format("the id {}", first)
                                   : fmt::format("an id in the range from {}", first),
                     ids_seen_.first, ids_seen_.last);
  }
  for (const int64_t gpu : query_.gpus) {
    if (gpus_seen_.contains(gpu)) continue;
    throw UsageError("no dispatch ran on GPU {}; the workload has GPU {}", gpu,
                     fmt::join(gpus_seen_, ", "));
  }
}

std::vector<size_t> Entries::finish(WorkloadReport& report) && {
  check_filters_matched();
  std::vector<uint32_t> by_time(kernels_.size());
  std::iota(by_time.begin(), by_time.end(), 0);
  std::ranges::stable_sort(by_time, std::greater(), [&](uint32_t k) { return kernels_[k].total; });
  std::vector<size_t> place_of_kernel(kernels_.size());
  std::vector<std::string_view> names;
  long double total = 0;
  for (const uint32_t kernel : by_time) {
    place_of_kernel[kernel] = names.size();
    names.emplace_back(kernels_[kernel].name);
    total += kernels_[kernel].total;
    report.dispatch_count += kernels_[kernel].dispatches;
  }
  report.kernel_count = kernels_.size();
  if (total > 0) report.total_ns = static_cast<double>(total);
  const std::vector<std::string> short_names = distinct_short_names(names);
  const std::vector<bool> selected = select_kernels(query_.kernels, names, short_names);

  std::vector<size_t> chosen;
  for (size_t i = 0; i < entries_.size(); ++i) {
    KernelReport& kernel = entries_[i].report;
    kernel.index = place_of_kernel[entries_[i].kernel];
    if (!selected[kernel.index]) continue;
    chosen.push_back(i);
    kernel.name = names[kernel.index];
    kernel.short_name = short_names[kernel.index];
    kernel.group = describe_group(kernel, query_.group_by);
    kernel.durations = summarize_durations(kernel.shapes);
    if (kernel.durations) kernel.percent_of_time = 100 * kernel.durations->total / report.total_ns;
    add_imbalance(entries_[i].time_by_place, kernel);
  }
  if (chosen.empty()) throw UsageError("no dispatch passes all the filters at once");
  std::ranges::stable_sort(chosen, std::greater(), [&](size_t entry) {
    return entries_[entry].report.durations.value_or(Durations()).total;
  });

  std::vector<size_t> position_of_entry(entries_.size(), kNoLimit);
  report.kernels.reserve(chosen.size());
  for (const size_t entry : chosen) {
    position_of_entry[entry] = report.kernels.size();
    report.kernels.push_back(std::move(entries_[entry].report));
  }
  for (DispatchReport& dispatch : listed_) {
    dispatch.kernel = position_of_entry[dispatch.kernel];
    if (dispatch.kernel != kNoLimit && report.dispatches.size() < query_.listed_dispatches) {
      report.dispatches.push_back(dispatch);
    }
  }
  return chosen;
}

}  // namespace ridge
