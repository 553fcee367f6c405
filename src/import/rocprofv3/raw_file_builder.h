// The readers of rocprofv3's JSON and rocpd files collect their records with this builder.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "import/rocprofv3/raw_file.h"
#include "import/runs/run_builder.h"
#include "import/tables/dispatch_columns.h"

namespace ridge::import {

struct KernelSymbol {
  std::string name;
  int64_t vgprs = kUnknown;
  int64_t agprs = kUnknown;
  int64_t sgprs = kUnknown;
};

/// A dispatch as rocprofv3 records it. `agent` and `kernel` are ids in the file's own tables.
struct RawDispatch {
  int64_t process = 0;
  int64_t id = kUnknown;
  int64_t agent = kUnknown;
  int64_t kernel = kUnknown;
  int64_t start = kUnknown;
  int64_t end = kUnknown;
  int64_t lds = kUnknown;
  int64_t scratch = kUnknown;
  Extent grid = {kUnknown, kUnknown, kUnknown};
  Extent workgroup = {kUnknown, kUnknown, kUnknown};
};

/// Builds a RawFile from the formats that give a value for each instance of a counter, and name
/// agents, kernels and counters by id. Like rocprofv3's CSV, it sums the instances.
class RawFileBuilder {
 public:
  /// What a file means by a counter's id. Nothing if the counter is not kept.
  using CounterSlot = std::optional<uint32_t>;

  RawFileBuilder(const fs::path& path, const ReadContext& context);

  /// `agent` is the file's id for the GPU, and `number` is the one that users see.
  void add_gpu(int64_t agent, int64_t number, Device device);
  CounterSlot counter(std::string_view name);

  /// Adds to the dispatch that add_dispatch will describe. kAbsent is an unreadable value.
  void add_value(const CounterSlot& counter, double value) {
    if (!counter) return;
    // Without one of its instances a sum would be too low, so then it is absent.
    const double part = value >= 0 ? value : kAbsent;
    if (uint32_t& index = sum_of_counter_[*counter]; index != kNoRow) {
      sums_[index].value += part;
    } else {
      index = static_cast<uint32_t>(sums_.size());
      sums_.emplace_back(*counter, part);
    }
  }
  /// Says that the values just added are summed over the passes of a dispatch, and how many passes
  /// were to read each counter.
  void average_passes(const std::map<uint32_t, size_t>& passes_of_counter, bool had_every_pass);
  void add_dispatch(const RawDispatch& dispatch, const KernelSymbol& kernel);

  bool has_counters() const { return has_counters_; }

  DispatchRecord describe(const RawDispatch& dispatch, const KernelSymbol& kernel) const;
  /// Gives the same without the shape, for a caller that knows it.
  Sample execution_of(const RawDispatch& dispatch) const;
  /// Returns the number that users see, or kUnknown if the agent is no GPU.
  int64_t gpu_number(int64_t agent) const;

  /// Tells the monitor that the file has been read up to here.
  void report_progress(uint64_t file_bytes);

  /// The entry that a record refers to. A file that lacks it is damaged.
  const auto& look_up(const auto& table, int64_t id, std::string_view kind) const {
    const auto found = table.find(id);
    if (found == table.end()) refuse_undescribed(kind);
    return found->second;
  }
  [[noreturn]] void refuse_undescribed(std::string_view kind) const;

  RawFile finish() &&;

 private:
  fs::path path_;
  const ReadContext& context_;
  RunBuilder runs_;
  Agents agents_;
  std::unordered_map<int64_t, int64_t> gpu_of_agent_;

  std::vector<Reading> sums_;
  /// For each counter its index in sums_, or kNoRow.
  std::vector<uint32_t> sum_of_counter_;
  size_t unreadable_values_ = 0;
  bool has_counters_ = false;

  ReadMonitor::Step unreported_;
  uint64_t file_bytes_reported_ = 0;
};

}  // namespace ridge::import
