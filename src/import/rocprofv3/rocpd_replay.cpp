#include "import/rocprofv3/rocpd_replay.h"

#include <array>
#include <set>

#include "base/error.h"
#include "base/ranges.h"
#include "import/rocprofv3/rocpd_cells.h"

namespace ridge::import {
namespace {

constexpr auto kFalsehoods = std::to_array<std::string_view>({"", "0", "false", "off", "no"});

std::string_view variable(const json::object& environment, std::string_view name) {
  const json::value* value = environment.if_contains(name);
  return value != nullptr && value->is_string() ? std::string_view(value->get_string()) : "";
}

/// Each line is a group, as in "pmc: SQ_WAVES GRBM_COUNT". Gives nothing if one of several groups
/// has every counter, since a dispatch that ran once then looks like one that was replayed.
std::optional<StringMap<size_t>> count_groups_of_counters(std::string_view groups) {
  StringMap<size_t> counts;
  std::vector<size_t> sizes;
  for (const std::string_view line : split(groups, '\n')) {
    const std::string names = replace_all(line.substr(line.find(':') + 1), ",", " ");
    const std::vector<std::string_view> words = split(names, ' ');
    std::set own(words.begin(), words.end());
    own.erase("");
    for (const std::string_view name : own) ++counts[std::string(name)];
    if (!own.empty()) sizes.push_back(own.size());
  }
  if (sizes.size() > 1 && contains(sizes, counts.size())) return std::nullopt;
  return counts;
}

}  // namespace

StringMap<StringMap<size_t>> read_merged_passes(const Database& database, const fs::path& path) {
  constexpr const char* kEnvironments = "SELECT guid, environment FROM rocpd_info_process";
  if (!database.can_query(kEnvironments) ||
      database.can_query("SELECT replay_pass FROM rocpd_kernel_dispatch")) {
    return {};
  }
  StringMap<StringMap<size_t>> passes;
  database.for_each_row(kEnvironments, [&](const SqlRow& row) {
    const json::object environment = Cells(row, /*first=*/1).object();
    if (contains(kFalsehoods, to_lower(variable(environment, "ROCPROF_KERNEL_REPLAY")))) return;
    const std::string_view groups = variable(environment, "ROCPROF_COUNTER_GROUPS");
    const std::optional<StringMap<size_t>> counts = count_groups_of_counters(groups);
    if (!counts || (groups.empty() && variable(environment, "ROCPROF_COUNTERS").empty())) {
      throw InputError(
          "{} adds up the passes of replayed kernels, and they cannot be told apart; profile "
          "with --output-format json",
          path.native());
    }
    passes.emplace(row.text(0), *counts);
  });
  return passes;
}

}  // namespace ridge::import
