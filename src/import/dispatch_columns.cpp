#include "import/dispatch_columns.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace ridge {
namespace {

using Names = std::vector<std::string_view>;

const Names kId = {"Dispatch_ID", "Dispatch_Row", "Index", "Correlation_ID"};
const Names kKernel = {"Kernel_Name", "KernelName"};
const Names kGpu = {"GPU_ID", "gpu-id", "Agent_Id"};
const Names kProcess = {"PID", "Process_Id", "GUID"};
const Names kStart = {"Start_Timestamp", "BeginNs"};
const Names kEnd = {"End_Timestamp", "EndNs"};
const Names kDuration = {"Duration_ns"};

/// Beside each property's usual column, in the order of kLaunchProperties.
const std::array<Names, kLaunchProperties.size()> kOtherLaunchNames = {{
    {"grd"},
    {"wgr"},
    {"lds", "LDS_Block_Size"},
    {"scr", "Scratch_Size"},
    {"VGPR_Count", "vgpr"},
    {"Accum_VGPR_Count"},
    {"SGPR_Count"},
}};

const Names kIgnored = {"",          "queue-id",  "queue-index", "Queue_ID",   "tid",
                        "Thread_Id", "fbar",      "sig",         "obj",        "Wave_Size",
                        "Kernel_ID", "XCC_Index", "DispatchNs",  "CompleteNs", "Stream_Id",
                        "Node",      "key",       "Kind",        "Unnamed: 0"};

Names launch_names(size_t property) {
  Names names = {kLaunchProperties[property].column};
  names.insert(names.end(), kOtherLaunchNames[property].begin(), kOtherLaunchNames[property].end());
  return names;
}

StringMap<bool> bookkeeping_names() {
  StringMap<bool> all;
  const auto add = [&](const Names& names) {
    for (const std::string_view name : names) all[to_lower(name)] = true;
  };
  for (const Names& names : {kId, kKernel, kGpu, kProcess, kStart, kEnd, kDuration, kIgnored}) {
    add(names);
  }
  for (size_t i = 0; i < kLaunchProperties.size(); ++i) add(launch_names(i));
  return all;
}

std::optional<int64_t> whole_number(std::string_view cell, char separator) {
  if (const int64_t count = plain_count(cell); count >= 0) return count;
  const auto number = cell_number(cell, separator);
  if (!number || *number < 0 || *number >= 0x1p63 || *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<int64_t>(*number);
}

/// rocprofv3 writes "Agent 2".
std::optional<int64_t> gpu_number(std::string_view cell, char separator) {
  if (const auto number = whole_number(cell, separator)) return number;
  const std::string_view text = trim(unquoted(cell));
  return to_integer(text.substr(text.rfind(' ') + 1));
}

/// A process id, or a number that stands for a process's GUID.
int64_t process_number(std::string_view cell, char separator) {
  if (const auto number = whole_number(cell, separator)) return *number;
  return static_cast<int64_t>(StringHash()(unquoted(cell)) >> 1);
}

}  // namespace

CsvReader DispatchColumns::open(const fs::path& path) {
  return {path, {kKernel[0], kKernel[1], kId[1]}};
}

DispatchColumns::DispatchColumns(const CsvReader& reader)
    : id_(reader.find_column(kId)),
      kernel_(reader.find_column(kKernel)),
      gpu_(reader.find_column(kGpu)),
      process_(reader.find_column(kProcess)),
      start_(reader.find_column(kStart)),
      end_(reader.find_column(kEnd)),
      duration_(reader.find_column(kDuration)) {
  if (!id_) throw InputError("{} has no column {}", reader.name(), kId.front());
  for (size_t i = 0; i < launch_.size(); ++i) launch_[i] = reader.find_column(launch_names(i));
}

bool DispatchColumns::is_bookkeeping(std::string_view column) {
  static const StringMap<bool> kNames = bookkeeping_names();
  // Where passes were merged, a column that each had is numbered: "obj_12".
  const size_t last = column.find_last_not_of("0123456789");
  if (last != std::string_view::npos && column[last] == '_') column = column.substr(0, last);
  return kNames.contains(to_lower(column));
}

std::optional<DispatchRecord> DispatchColumns::read(CsvReader::Block& block) const {
  const char separator = block.separator();
  const auto id = id_ ? whole_number(block[*id_], separator) : std::nullopt;
  const auto gpu = gpu_ ? gpu_number(block[*gpu_], separator) : 0;
  if (!id || !gpu) {
    block.faults().add_row(block.rows_passed(), id ? "has no GPU id" : "has no dispatch id");
    return std::nullopt;
  }
  DispatchRecord record{.process = process_ ? process_number(block[*process_], separator) : 0,
                        .id = *id,
                        .gpu = *gpu,
                        .kernel = kernel_ ? cell_text(block[*kernel_]) : ""};
  for (size_t i = 0; i < launch_.size(); ++i) {
    const Index column = launch_[i];
    if (!column || unquoted(block[*column]).empty()) continue;
    const auto value = whole_number(block[*column], separator);
    if (!value) {
      block.faults().add_cell(block.rows_passed(), kLaunchProperties[i].column, block[*column]);
    }
    record.launch.*kLaunchProperties[i].member = value.value_or(kUnknown);
  }

  const auto time = [&](Index column) {
    return column ? cell_timestamp(block[*column], separator).value_or(kAbsent) : kAbsent;
  };
  const long double start = time(start_);
  if (!std::isnan(start)) record.start = static_cast<int64_t>(start);
  if (end_) {
    record.duration = static_cast<double>(time(end_) - start);
  } else if (duration_) {
    record.duration = cell_number(block[*duration_], separator).value_or(kAbsent);
  }
  return record;
}

}  // namespace ridge
