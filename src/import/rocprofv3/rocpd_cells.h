// The readers of counters and of traces use these to decode the rows of a rocpd database.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/text.h"
#include "import/rocprofv3/raw_file_builder.h"
#include "import/sqlite/database.h"

namespace ridge::import {

inline constexpr size_t kRowsPerReport = size_t{1} << 16;
inline constexpr const char* kKernelSymbols =
    "SELECT guid, id, display_name, arch_vgpr_count, accum_vgpr_count, sgpr_count "
    "FROM rocpd_info_kernel_symbol";

/// Returns what to add to each process's pid, by guid. A merged database may hold processes of
/// several machines or containers, whose pids are equal.
inline StringMap<int64_t> read_pid_offsets(const Database& database) {
  constexpr const char* kProcesses = "SELECT guid, pid FROM rocpd_info_process";
  if (!database.can_query(kProcesses)) return {};
  StringMap<int64_t> offsets;
  std::map<int64_t, int64_t> uses;
  database.for_each_row(kProcesses, [&](const SqlRow& row) {
    offsets.emplace(row.text(0), kBeyondAnyPid * uses[row.integer(1)]++);
  });
  return offsets;
}

/// Takes the cells of a row of a rocpd database from left to right.
class Cells {
 public:
  explicit Cells(const SqlRow& row, int first = 0, int64_t pid_offset = 0)
      : row_(row), next_(first), pid_offset_(pid_offset) {}

  bool is_next_integer() const { return row_.is_integer(next_); }

  std::string_view text() { return row_.text(next_++); }
  int64_t integer() { return row_.integer(next_++); }
  int64_t pid() { return static_cast<int32_t>(integer()) + pid_offset_; }
  /// Gives an empty object unless the cell holds one as JSON.
  json::object object() {
    std::optional<json::value> value = try_parse_json(text(), "a cell of the database");
    return value && value->is_object() ? std::move(value->get_object()) : json::object();
  }

  // Between braces, unlike parentheses, the order of evaluation is fixed.
  KernelSymbol kernel() {
    return {
        .name = std::string(text()), .vgprs = integer(), .agprs = integer(), .sgprs = integer()};
  }
  RawDispatch dispatch() {
    return {.process = pid(),
            .id = integer(),
            .agent = integer(),
            .kernel = integer(),
            .start = integer(),
            .end = integer(),
            .lds = integer(),
            .scratch = integer(),
            .grid = {integer(), integer(), integer()},
            .workgroup = {integer(), integer(), integer()}};
  }

 private:
  const SqlRow& row_;
  int next_;
  int64_t pid_offset_;
};

}  // namespace ridge::import
