#include "import/tables/dispatch_columns.h"

#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace ridge::import {
namespace {

using Spellings = std::vector<std::string_view>;

const Spellings kId = {"Dispatch_ID", "Dispatch_Row", "Index", "Correlation_ID"};
const Spellings kKernel = {"Kernel_Name", "KernelName"};
const Spellings kGpu = {"GPU_ID", "gpu-id", "Agent_Id"};
const Spellings kProcess = {"PID", "Process_Id", "GUID", "Process"};
const Spellings kStart = {"Start_Timestamp", "BeginNs"};
const Spellings kEnd = {"End_Timestamp", "EndNs"};
const Spellings kDuration = {"Duration_ns"};

/// Beside each property's usual column, in the order of kLaunchProperties.
const std::array<Spellings, kLaunchProperties.size()> kOtherLaunchNames = {{
    {"grd"},
    {"wgr"},
    {"lds", "LDS_Block_Size", "Group_Segment_Size"},
    {"scr", "Scratch_Size", "Private_Segment_Size"},
    {"VGPR_Count", "vgpr"},
    {"Accum_VGPR_Count"},
    {"SGPR_Count"},
}};

const Spellings kIgnored = {
    "",          "queue-id", "queue-index", "Queue_ID",  "tid",        "Thread_Id",  "fbar",
    "sig",       "obj",      "Wave_Size",   "Kernel_ID", "XCC_Index",  "DispatchNs", "CompleteNs",
    "Stream_Id", "Node",     "key",         "Kind",      "Unnamed: 0", "DurationNs", "Duration"};

Spellings launch_names(size_t property) {
  Spellings names = {kLaunchProperties[property].column};
  names.insert(names.end(), kOtherLaunchNames[property].begin(), kOtherLaunchNames[property].end());
  return names;
}

StringMap<bool> bookkeeping_names() {
  StringMap<bool> all;
  const auto add = [&](const Spellings& names) {
    for (const std::string_view name : names) all[to_lower(name)] = true;
  };
  for (const Spellings& names : {kId, kKernel, kGpu, kProcess, kStart, kEnd, kDuration, kIgnored}) {
    add(names);
  }
  for (size_t i = 0; i < kLaunchProperties.size(); ++i) add(launch_names(i));
  return all;
}

std::optional<int64_t> gpu_number(std::string_view cell, char separator) {
  if (cell.find(' ') != std::string_view::npos) return agent_number(unquoted(cell));
  return cell_count(cell, separator);
}

/// Pasting from a web page leaves no-break spaces, which no compiler puts into a name.
std::string kernel_name(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string name = cell_text(cell);
  if (name.find(kNoBreakSpace) != std::string::npos) name = replace_all(name, kNoBreakSpace, " ");
  return name;
}

std::array<CsvColumn, 3> axis_columns(const CsvReader& reader, const std::string& name) {
  return {{{reader, {name + "_X"}}, {reader, {name + "_Y"}}, {reader, {name + "_Z"}}}};
}

int64_t read_volume(const std::array<CsvColumn, 3>& axes, const CsvReader::Block& row) {
  if (!axes[0].exists()) return kUnknown;
  return volume({axes[0].count(row), axes[1].count(row), axes[2].count(row)});
}

}  // namespace

std::optional<int64_t> agent_number(std::string_view name) {
  name = trim(name);
  return to_integer(name.substr(name.find_last_of(" -") + 1));
}

int64_t process_number(std::string_view guid) {
  return static_cast<int64_t>(StringHash()(guid) >> 1);
}

int64_t volume(const Extent& extent) {
  int64_t product = 1;
  for (const int64_t length : extent) {
    if (length < 0 || __builtin_mul_overflow(product, length, &product)) return kUnknown;
  }
  return product;
}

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
      duration_(reader.find_column(kDuration)),
      queue_(reader, {"Queue_ID", "queue-id"}),
      grid_(axis_columns(reader, "Grid_Size")),
      workgroup_(axis_columns(reader, "Workgroup_Size")) {
  if (!id_.exists()) throw InputError("{} has no column {}", reader.name(), kId.front());
  for (size_t i = 0; i < launch_.size(); ++i) launch_[i] = reader.find_column(launch_names(i));
  shape_columns_ = find_shape_columns();
}

std::vector<DispatchColumns::Stretch> DispatchColumns::find_shape_columns() const {
  std::set<Index> columns(launch_.begin(), launch_.end());
  columns.insert({kernel_, gpu_});
  for (size_t axis = 0; axis < grid_.size(); ++axis) {
    columns.insert({grid_[axis].index(), workgroup_[axis].index()});
  }
  std::vector<Stretch> stretches;
  for (const Index column : columns) {
    if (!column) continue;
    if (stretches.empty() || stretches.back().last + 1 < *column) stretches.push_back({*column});
    stretches.back().last = *column;
  }
  return stretches;
}

bool DispatchColumns::is_bookkeeping(std::string_view column) {
  static const StringMap<bool> kNames = bookkeeping_names();
  // Where passes were merged, a column that each had is numbered: "obj_12".
  const size_t last = column.find_last_not_of("0123456789");
  if (last != std::string_view::npos && column[last] == '_') column = column.substr(0, last);
  return kNames.contains(to_lower(column));
}

Launch DispatchColumns::read_launch(CsvReader::Block& block) const {
  Launch launch{.grid = read_volume(grid_, block), .workgroup = read_volume(workgroup_, block)};
  for (size_t i = 0; i < launch_.size(); ++i) {
    const Index column = launch_[i];
    if (!column) continue;
    int64_t& property = launch.*kLaunchProperties[i].member;
    if (const int64_t plain = plain_count(block[*column]); plain >= 0) {
      property = plain;
      continue;
    }
    if (unquoted(block[*column]).empty()) continue;
    const auto value = cell_whole_number(block[*column], block.separator());
    if (!value) {
      block.faults().add_cell(block.rows_passed(), kLaunchProperties[i].column, block[*column]);
    }
    property = value.value_or(kUnknown);
  }
  return launch;
}

void DispatchColumns::read_execution(const CsvReader::Block& block, Sample& sample) const {
  const char separator = block.separator();
  sample = {.dispatch = {.id = id_.count(block)}, .queue = queue_.count(block)};
  if (process_) {
    const auto pid = cell_count(block[*process_], separator);
    sample.process = pid ? *pid : process_number(unquoted(block[*process_]));
  }

  const auto time = [&](Index column) -> long double {
    if (!column) return kAbsent;
    if (const int64_t plain = plain_long_count(block[*column]); plain >= 0) return plain;
    return cell_timestamp(block[*column], separator).value_or(kAbsent);
  };
  Dispatch& dispatch = sample.dispatch;
  const long double start = time(start_);
  if (!std::isnan(start)) dispatch.start = static_cast<int64_t>(start);
  if (end_) {
    dispatch.duration = static_cast<double>(time(end_) - start);
  } else if (duration_) {
    const int64_t plain = plain_count(block[*duration_]);
    dispatch.duration = plain >= 0 ? static_cast<double>(plain)
                                   : cell_number(block[*duration_], separator).value_or(kAbsent);
  }
}

std::optional<DispatchRecord> DispatchColumns::read(CsvReader::Block& block) const {
  Sample sample;
  read_execution(block, sample);
  const auto& [process, dispatch, queue] = sample;
  const auto gpu = gpu_ ? gpu_number(block[*gpu_], block.separator()) : 0;
  if (dispatch.id == kUnknown || !gpu) {
    block.faults().add_row(block.rows_passed(),
                           dispatch.id == kUnknown ? "has no dispatch id" : "has no GPU id");
    return std::nullopt;
  }
  return DispatchRecord{.process = process,
                        .id = dispatch.id,
                        .gpu = *gpu,
                        .kernel = kernel_ ? kernel_name(block[*kernel_]) : "",
                        .launch = read_launch(block),
                        .start = dispatch.start,
                        .duration = dispatch.duration,
                        .queue = queue};
}

Sample* SampleReader::read(CsvReader::Block& block) {
  spelling_.clear();
  for (const auto [first, last] : columns_.shape_columns_) {
    spelling_ += block.cells(first, last);
  }
  if (const auto known = shape_of_spelling_.find(spelling_); known != shape_of_spelling_.end()) {
    columns_.read_execution(block, sample_);
    sample_.dispatch.shape = known->second;
    if (sample_.dispatch.id != kUnknown) return &sample_;
  }

  const size_t bad_cells = block.faults().bad_cells();
  const std::optional<DispatchRecord> record = columns_.read(block);
  if (!record) return nullptr;
  sample_ = record->to_sample(shapes_);
  // A fault counts in each row that has it.
  if (block.faults().bad_cells() == bad_cells) {
    shape_of_spelling_.emplace(spelling_, sample_.dispatch.shape);
  }
  return &sample_;
}

}  // namespace ridge::import
