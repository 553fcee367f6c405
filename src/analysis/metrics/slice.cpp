#include "analysis/metrics/slice.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace ridge::analysis {

Slice::Slice(const Recording& recording, const CounterIndex& counters, std::vector<Launch> launches,
             std::span<const uint32_t> entry_of_dispatch)
    : recording_(recording), counters_(counters), launches_(std::move(launches)) {
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> order;
  for (uint32_t i = 0; i < entry_of_dispatch.size(); ++i) {
    if (entry_of_dispatch[i] == kNoRow) continue;
    order.emplace_back(entry_of_dispatch[i], recording.dispatches[i].shape, i);
  }
  std::ranges::sort(order);

  std::vector<uint32_t> row_of_dispatch(recording.dispatches.size(), kNoRow);
  uint32_t last_shape = kNoRow;
  for (const auto& [entry, shape, dispatch] : order) {
    const size_t row = dispatches_.size();
    if (groups_.empty() || groups_.back().entry != entry) groups_.push_back({entry, {row}});
    Group& group = groups_.back();
    if (std::exchange(last_shape, shape) != shape || group.shapes.empty()) {
      group.shapes.push_back({row});
    }
    ++group.rows.size;
    ++group.shapes.back().size;
    dispatches_.push_back(dispatch);
    row_of_dispatch[dispatch] = static_cast<uint32_t>(row);
  }

  for (const Pass* pass : counters.passes()) {
    std::vector<uint32_t>& rows = rows_in_pass_.emplace_back(size(), kNoRow);
    for (uint32_t i = 0; i < pass->dispatches.size(); ++i) {
      if (const uint32_t row = row_of_dispatch[pass->dispatches[i]]; row != kNoRow) rows[row] = i;
    }
  }
}

void Slice::gather(const Input& input, std::span<double> column) const {
  switch (input.kind) {
    case Input::Kind::kCounter:
      return input.counter->values.gather(rows_in_pass_[input.pass.value_or(0)], column);
    case Input::Kind::kDuration:
      return gather_durations(input, column);
    case Input::Kind::kLaunch:
      for (size_t row = 0; row < size(); ++row) {
        const Launch& launch = launches_[recording_.dispatches[dispatches_[row]].shape];
        const int64_t value = launch.*input.property->member;
        column[row] = value == kUnknown ? kAbsent : static_cast<double>(value);
      }
      return;
    case Input::Kind::kBoundSide:
      return void(std::ranges::fill(column, 0));
  }
}

/// A pass that has no time of its own borrows the dispatch's.
void Slice::gather_durations(const Input& input, std::span<double> column) const {
  const auto reported = [&](size_t row) {
    return recording_.dispatches[dispatches_[row]].duration;
  };
  if (!input.pass) {
    for (size_t row = 0; row < size(); ++row) column[row] = reported(row);
    return;
  }
  const std::vector<double>& durations = counters_.passes()[*input.pass]->durations;
  const std::vector<uint32_t>& rows = rows_in_pass_[*input.pass];
  for (size_t row = 0; row < size(); ++row) {
    if (rows[row] == kNoRow) {
      column[row] = kAbsent;
    } else {
      column[row] = std::isnan(durations[rows[row]]) ? reported(row) : durations[rows[row]];
    }
  }
}

bool Slice::is_damaged(const Input& input, Stretch rows) const {
  if (input.pass) {
    const auto in_pass = rows.of(std::span(rows_in_pass_[*input.pass]));
    if (std::ranges::all_of(in_pass, [](uint32_t row) { return row == kNoRow; })) return false;
  }
  if (input.kind == Input::Kind::kCounter) return input.counter->damaged;
  return input.kind == Input::Kind::kDuration;
}

}  // namespace ridge::analysis
