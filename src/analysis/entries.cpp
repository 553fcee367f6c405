#include "analysis/entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/parallel.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

std::string describe_group(const KernelReport& kernel, const Grouping& group_by) {
  std::vector<std::string> parts;
  if (kernel.rank) parts.push_back(fmt::format("rank {}", *kernel.rank));
  if (kernel.gpu && group_by.gpu) parts.push_back(fmt::format("GPU {}", *kernel.gpu));
  if (kernel.dispatch_id) parts.push_back(fmt::format("dispatch {}", *kernel.dispatch_id));
  if (group_by.has_label()) {
    const char* none = group_by.operators ? "no operator" : "no marker";
    parts.push_back(kernel.marker.empty() ? none : kernel.marker);
  }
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

Box<Imbalance> imbalance_of(const std::map<std::string, double>& time_by_member) {
  if (time_by_member.size() < 2) return {};
  const auto [least, most] =
      std::ranges::minmax_element(time_by_member, {}, [](const auto& m) { return m.second; });
  if (most->second == 0) return {};
  double total = 0;
  for (const auto& member : time_by_member) total += member.second;
  const double mean = total / static_cast<double>(time_by_member.size());
  return Imbalance{time_by_member.size(), least->second,       mean,
                   most->second,          most->second / mean, most->first};
}

void add_imbalance(const std::map<GpuOfRank, double>& time_by_gpu, KernelReport& kernel) {
  if (time_by_gpu.size() < 2) return;
  std::map<std::string, double> by_rank;
  std::map<std::string, double> by_gpu;
  for (const auto& [gpu, time] : time_by_gpu) {
    by_rank[fmt::format("rank {}", gpu.rank)] += time;
    by_gpu[gpu.label()] += time;
  }
  kernel.rank_imbalance = imbalance_of(by_rank);
  kernel.gpu_imbalance = imbalance_of(by_gpu);
}

}  // namespace

Entries::Slot Entries::add_shape(const std::string& name, const Shape& shape) {
  const auto [found, added] =
      kernel_index_.try_emplace(name, static_cast<uint32_t>(kernels_.size()));
  if (added) kernels_.push_back({name});
  const uint32_t kernel = found->second;
  const auto [number, is_new] =
      launch_numbers_.try_emplace({kernel, shape.launch}, kernels_[kernel].launches);
  if (is_new) ++kernels_[kernel].launches;
  gpus_seen_.insert(shape.gpu);
  return {.kernel = kernel, .launch = number->second};
}

bool Entries::passes_filters(int64_t id, int64_t gpu) {
  ids_seen_ = {std::min(ids_seen_.first, id), std::max(ids_seen_.last, id)};
  bool in_range = query_.selection.dispatches.empty();
  for (size_t i = 0; i < query_.selection.dispatches.size(); ++i) {
    if (query_.selection.dispatches[i].contains(id)) range_matched_[i] = in_range = true;
  }
  return in_range && query_.selection.has_gpu(gpu);
}

void Entries::open_slot(Slot& slot, const Shape& shape, std::optional<int64_t> rank, int64_t id,
                        uint32_t marker) {
  const Grouping& by = query_.selection.group_by;
  auto index = static_cast<uint32_t>(entries_.size());
  if (!by.dispatch) {
    const std::tuple key(slot.kernel, by.rank ? rank.value_or(kUnknown) : kUnknown,
                         by.gpu ? shape.gpu : kUnknown, by.shape ? slot.launch : kNoRow,
                         by.has_label() ? marker : kNoRow);
    index = entry_index_.try_emplace(key, index).first->second;
  }
  if (index == entries_.size()) {
    EntryKey& key = entries_.emplace_back(Entry{slot.kernel}).key;
    if (by.rank || by.dispatch) key.rank = rank;
    if (by.gpu || by.dispatch) key.gpu = shape.gpu;
    if (by.dispatch) key.dispatch = id;
    if (by.has_label()) key.marker = marker == kNoRow ? 0 : marker + 1;
    if (by.shape) key.shape = slot.launch;
  }
  Entry& entry = entries_[index];
  const auto [place, added] = shape_index_.try_emplace({index, slot.launch}, entry.shapes.size());
  if (added) entry.shapes.push_back({shape.launch});
  const GpuOfRank gpu{rank.value_or(kUnknown), shape.gpu};
  slot.entry = index;
  slot.shape = place->second;
  slot.gpu = gpu_index_.try_emplace(gpu, gpu_index_.size()).first->second;
  slot.time = &entry.time_by_gpu[gpu];
  slot.marker = marker;
  slot.marker_time = &entry.time_by_marker[marker];
}

std::vector<uint32_t> Entries::add(const Recording& recording, const DispatchMarkers& markers,
                                   const LaunchChoice& choice) {
  const std::vector<uint32_t> marker_ids = intern_all(markers.names.all(), marker_names_);
  const auto marker_of = [&](size_t dispatch) {
    const uint32_t own = markers.of_dispatch.empty() ? kNoRow : markers.of_dispatch[dispatch];
    return own == kNoRow ? kNoRow : marker_ids[own];
  };
  std::vector<Slot> slots(recording.shapes.size());
  std::vector<uint32_t> entry_of_dispatch;
  entry_of_dispatch.reserve(recording.dispatches.size());

  for (const Dispatch& dispatch : recording.dispatches) {
    const Shape& shape = recording.shapes[dispatch.shape];
    Slot& slot = slots[dispatch.shape];
    if (slot.kernel == kNoRow) {
      slot = add_shape(recording.shapes.kernel_name(dispatch.shape), shape);
    }
    const bool timed = !std::isnan(dispatch.duration);
    ++kernels_[slot.kernel].dispatches;
    if (timed) kernels_[slot.kernel].total += dispatch.duration;
    if (!passes_filters(dispatch.id, shape.gpu) || !choice.has_dispatch(entry_of_dispatch.size())) {
      entry_of_dispatch.push_back(kNoRow);
      continue;
    }

    const uint32_t marker = marker_of(entry_of_dispatch.size());
    if (slot.entry == kNoRow || slot.marker != marker || query_.selection.group_by.dispatch) {
      open_slot(slot, shape, recording.rank, dispatch.id, marker);
    }
    entry_of_dispatch.push_back(slot.entry);
    Entry& entry = entries_[slot.entry];
    ShapeReport& own = entry.shapes[slot.shape];
    ++entry.dispatches;
    ++own.dispatches;
    if (timed) {
      own.durations.push_back(dispatch.duration);
      if (query_.details.gpus) own.gpus.push_back(slot.gpu);
      *slot.time += dispatch.duration;
      *slot.marker_time += dispatch.duration;
    }
    // Which kernels -k selects is known only at the end, so each entry brings enough.
    const size_t listed = query_.selection.kernels.empty() ? listed_.size() : entry.dispatches - 1;
    if (listed < query_.details.listed_dispatches) {
      listed_.push_back({dispatch.id, slot.entry, shape.gpu, recording.rank, shape.launch,
                         dispatch.start, dispatch.duration});
    }
  }
  return entry_of_dispatch;
}

void Entries::check_filters_matched() const {
  if (query_.selection.group_by.marker && marker_names_.size() == 0) {
    throw UsageError(
        "grouping by marker needs ROCTx or NVTX ranges in a trace, and this workload has none");
  }
  for (size_t i = 0; i < query_.selection.dispatches.size(); ++i) {
    if (range_matched_[i]) continue;
    const auto [first, last] = query_.selection.dispatches[i];
    if (first > last && last >= 0) {
      throw UsageError("the range {0}-{1} runs backwards; write {1}-{0}", first, last);
    }
    throw UsageError("no dispatch has {}; the ids run from {} to {}",
                     first == last ? fmt::format("the id {}", first)
                                   : fmt::format("an id in the range from {}", first),
                     ids_seen_.first, ids_seen_.last);
  }
  for (const int64_t gpu : query_.selection.gpus) {
    if (gpus_seen_.contains(gpu)) continue;
    throw UsageError("no dispatch ran on GPU {}; the workload has GPU {}", gpu,
                     fmt::join(gpus_seen_, ", "));
  }
}

KernelNames Entries::rank_kernels(const Overrides& overrides) const {
  check_filters_matched();
  std::vector<const Kernel*> by_time;
  for (const Kernel& kernel : kernels_) by_time.push_back(&kernel);
  std::ranges::stable_sort(by_time, std::greater(), &Kernel::total);
  std::vector<std::string_view> names;
  for (const Kernel* kernel : by_time) names.emplace_back(kernel->name);
  return {names, query_.selection, overrides};
}

void Entries::describe(Entry& entry, const KernelNames& names, double total_ns,
                       KernelReport& kernel) const {
  kernel.id = entry.key.id();
  kernel.dispatches = entry.dispatches;
  kernel.shapes = std::move(entry.shapes);
  kernel.index = entry.key.kernel;
  kernel.rank = entry.key.rank;
  kernel.gpu = entry.key.gpu;
  kernel.dispatch_id = entry.key.dispatch;
  kernel.name = kernels_[entry.kernel].name;
  kernel.short_name = names.short_name(kernel.index);
  const uint32_t marker = std::ranges::max_element(entry.time_by_marker, {}, [](const auto& one) {
                            return one.second;
                          })->first;
  if (marker != kNoRow) kernel.marker = marker_names_[marker];
  kernel.group = describe_group(kernel, query_.selection.group_by);
  kernel.durations = entry.durations;
  if (kernel.durations) kernel.percent_of_time = 100 * kernel.durations->total / total_ns;
  add_imbalance(entry.time_by_gpu, kernel);
}

std::vector<size_t> Entries::finish(const KernelNames& names, WorkloadReport& report) && {
  long double total = 0;
  std::vector<size_t> place_of_kernel;
  for (const Kernel& kernel : kernels_) {
    place_of_kernel.push_back(*names.place_of(kernel.name));
    total += kernel.total;
    report.dispatch_count += kernel.dispatches;
  }
  report.kernel_count = kernels_.size();
  report.gpus.resize(gpu_index_.size());
  for (const auto& [gpu, index] : gpu_index_) report.gpus[index] = gpu;
  if (total > 0) report.total_ns = static_cast<double>(total);

  std::vector<size_t> chosen;
  for (size_t i = 0; i < entries_.size(); ++i) {
    Entry& entry = entries_[i];
    entry.key.kernel = place_of_kernel[entry.kernel];
    if (!names.is_selected(entry.key.kernel)) continue;
    const std::string& wanted = query_.selection.entry;
    if (wanted.empty() || is_part_of_entry(entry.key.id(), wanted)) chosen.push_back(i);
  }
  if (chosen.empty() && !query_.selection.entry.empty()) {
    throw UsageError("the filters leave no entry '{}'", query_.selection.entry);
  }
  if (chosen.empty()) throw UsageError("no dispatch passes all the filters at once");

  // A report is large, so each is made in its final place.
  std::vector<double> totals(entries_.size());
  parallel_for(chosen.size(), [&](size_t i) {
    Entry& entry = entries_[chosen[i]];
    entry.durations = summarize_durations(entry.shapes);
    if (entry.durations) totals[chosen[i]] = entry.durations->total;
  });
  std::ranges::stable_sort(chosen, std::greater(), [&](size_t entry) { return totals[entry]; });
  std::vector<size_t> position_of_entry(entries_.size(), kNoLimit);
  report.kernels.resize(chosen.size());
  parallel_for(chosen.size(), [&](size_t i) {
    position_of_entry[chosen[i]] = i;
    describe(entries_[chosen[i]], names, report.total_ns, report.kernels[i]);
  });
  entries_.clear();
  for (DispatchReport& dispatch : listed_) {
    dispatch.kernel = position_of_entry[dispatch.kernel];
    if (dispatch.kernel != kNoLimit &&
        report.dispatches.size() < query_.details.listed_dispatches) {
      report.dispatches.push_back(dispatch);
    }
  }
  return chosen;
}

}  // namespace ridge::analysis
