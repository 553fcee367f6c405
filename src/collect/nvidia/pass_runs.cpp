#include "collect/nvidia/pass_runs.h"

#include <fmt/core.h>
#include <algorithm>
#include <string>
#include <utility>

namespace ridge::collect::nvidia {
namespace {

/// What starting and stopping the counters adds. A dispatch that lost more than this met colder
/// caches, so its traffic belongs with its own time and would be impossible in a shorter one.
constexpr double kPureOverheadNs = 2000;

struct Row {
  const Turn* turn = nullptr;
  /// What rates divide by.
  double duration = kAbsent;
};

std::vector<Row> rows_of(std::span<const ShapeMeasurements> shapes) {
  std::vector<Row> rows;
  for (const ShapeMeasurements& shape : shapes) {
    for (const Series& series : shape.series) {
      for (const Turn* turn : series.turns) {
        const double counted = turn->duration() > 0 ? turn->duration() : series.duration;
        const double undisturbed = shape.undisturbed_time(counted);
        const bool only_overhead =
            counted >= undisturbed && counted <= undisturbed + kPureOverheadNs;
        rows.push_back({turn, only_overhead ? undisturbed : counted});
      }
    }
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return row.turn->sample; });
  return rows;
}

import::SampleTable to_table(const Execution& execution, std::span<const Row> rows, int32_t pass,
                             const std::vector<std::string>& counters) {
  import::SampleTable table;
  for (const std::string& name : counters) table.counters.push_back({.name = name});
  for (const auto& [turn, duration] : rows) {
    if (turn->pass != pass && turn->pass != protocol::kEveryPass) continue;
    table.samples.push_back(execution.samples[turn->sample]);
    table.samples.back().dispatch.duration = duration;
    for (Counter& counter : table.counters) {
      const auto value = turn->values.find(counter.name);
      counter.damaged |= value == turn->values.end();
      counter.values.push_back(value == turn->values.end() ? kAbsent : value->second);
    }
  }
  return table;
}

}  // namespace

std::vector<import::Run> to_pass_runs(const Execution& execution,
                                      std::span<const ShapeMeasurements> shapes) {
  const std::vector<Row> rows = rows_of(shapes);
  if (rows.empty()) return {};
  std::vector<import::Run> runs;
  const auto add_run = [&](std::string name, int32_t pass, const std::vector<std::string>& names) {
    import::SampleTable table = to_table(execution, rows, pass, names);
    if (table.samples.empty() || names.empty()) return;
    runs.push_back(
        {std::move(name), import::Run::Role::kSupplement, execution.shapes, {std::move(table)}});
  };

  std::vector<std::string> only_replayed = execution.passes.at(protocol::kEveryPass);
  const bool took_turns = std::ranges::any_of(
      rows, [](const Row& row) { return row.turn->pass != protocol::kEveryPass; });
  for (const auto& [pass, names] : execution.passes) {
    if (pass == protocol::kEveryPass || !took_turns) continue;
    add_run(fmt::format("pass {}", pass + 1), pass, names);
    for (const std::string& name : names) std::erase(only_replayed, name);
  }
  add_run("kernel replay", protocol::kEveryPass, only_replayed);
  return runs;
}

}  // namespace ridge::collect::nvidia
