#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/kernel_names.h"
#include "analysis/program/launch_choice.h"
#include "analysis/timeline/markers.h"
#include "base/text.h"
#include "model/launch_hash.h"
#include "model/recording.h"
#include "query/query.h"
#include "report/report.h"

namespace ridge::analysis {

/// Entries sorts dispatches into the entries of a report: one for each kernel, or finer under
/// --group-by. It keeps their times, and nothing else of a recording.
class Entries {
 public:
  explicit Entries(const Query& query) : query_(query) {}

  /// Returns each dispatch's entry, or kNoRow if a filter other than that on kernels leaves it out.
  std::vector<uint32_t> add(const Recording& recording, const DispatchMarkers& markers,
                            const LaunchChoice& choice);

  /// Orders the kernels by time, once all is added. Throws a UsageError if a filter matches
  /// nothing.
  KernelNames rank_kernels(const Overrides& overrides) const;

  /// Sets the report's totals, its kernels without their measurements, and its dispatch list.
  /// Returns the entry of each of those kernels.
  std::vector<size_t> finish(const KernelNames& names, WorkloadReport& report) &&;

 private:
  struct Kernel {
    std::string name;
    /// This is over all its dispatches, so that filters do not change its place.
    long double total = 0;
    size_t dispatches = 0;
    /// It was launched in so many ways.
    uint32_t launches = 0;
  };

  struct Entry {
    uint32_t kernel = 0;
    EntryKey key;
    size_t dispatches = 0;
    std::vector<ShapeReport> shapes;
    /// This is set once all is added.
    std::optional<Durations> durations;
    std::map<GpuOfRank, double> time_by_gpu;
    /// The key is an index of marker_names_, or kNoRow.
    std::map<uint32_t, double> time_by_marker;
  };

  /// A Slot says where the dispatches of one shape of the current recording go.
  struct Slot {
    uint32_t kernel = kNoRow;
    /// This numbers the launch among those of its kernel.
    uint32_t launch = 0;
    uint32_t entry = kNoRow;
    size_t shape = 0;
    uint32_t gpu = 0;
    double* time = nullptr;
    uint32_t marker = kNoRow;
    double* marker_time = nullptr;
  };

  Slot add_shape(const std::string& name, const Shape& shape);
  bool passes_filters(int64_t id, int64_t gpu);
  void open_slot(Slot& slot, const Shape& shape, std::optional<int64_t> rank, int64_t id,
                 uint32_t marker);
  void describe(Entry& entry, const KernelNames& names, double total_ns,
                KernelReport& kernel) const;
  void check_filters_matched() const;

  const Query& query_;
  std::vector<Kernel> kernels_;
  StringMap<uint32_t> kernel_index_;
  /// The key is the kernel and the launch.
  boost::unordered_flat_map<std::pair<uint32_t, Launch>, uint32_t> launch_numbers_;
  std::deque<Entry> entries_;
  /// The key is the kernel, and the rank, GPU, launch and marker as far as they are grouped by.
  boost::unordered_flat_map<std::tuple<uint32_t, int64_t, int64_t, uint32_t, uint32_t>, uint32_t>
      entry_index_;
  /// The key is the entry and the launch, and the value an index of that entry's shapes.
  boost::unordered_flat_map<std::pair<uint32_t, uint32_t>, size_t> shape_index_;
  Names marker_names_;
  std::map<GpuOfRank, uint32_t> gpu_index_;
  /// Until finish(), these index the entries, and not the report's kernels.
  std::vector<DispatchReport> listed_;
  IdRange ids_seen_{std::numeric_limits<int64_t>::max(), 0};
  std::set<int64_t> gpus_seen_;
  std::vector<bool> range_matched_ = std::vector<bool>(query_.selection.dispatches.size());
};

}  // namespace ridge::analysis
