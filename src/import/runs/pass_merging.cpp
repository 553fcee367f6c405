#include "import/runs/pass_merging.h"

#include <algorithm>
#include <vector>

namespace ridge::import {

void merge_pass(Pass pass, Recording& recording) {
  const auto same = std::ranges::find_if(recording.passes, [&](const Pass& known) {
    return std::ranges::equal(known.counters, pass.counters, {}, &Counter::name, &Counter::name);
  });
  const bool is_new = same == recording.passes.end();
  std::vector<bool> measured(recording.dispatches.size());
  if (!is_new) {
    for (const uint32_t index : same->dispatches) measured[index] = true;
  }
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < pass.dispatches.size(); ++row) {
    if (pass.dispatches[row] != kNoRow && !measured[pass.dispatches[row]]) rows.push_back(row);
  }
  if (rows.empty()) return;
  if (is_new && rows.size() == pass.dispatches.size()) {
    recording.passes.push_back(std::move(pass));
    return;
  }

  Pass& merged = is_new ? recording.passes.emplace_back(Pass{.name = pass.name}) : *same;
  for (const uint32_t row : rows) {
    merged.dispatches.push_back(pass.dispatches[row]);
    merged.durations.push_back(pass.durations[row]);
  }
  merged.counters.resize(pass.counters.size());
  for (size_t i = 0; i < pass.counters.size(); ++i) {
    const Counter& from = pass.counters[i];
    merged.counters[i].name = from.name;
    merged.counters[i].damaged |= from.damaged;
    for (const uint32_t row : rows) merged.counters[i].values.push_back(from.values[row]);
  }
}

}  // namespace ridge::import
