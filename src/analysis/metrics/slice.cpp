#include "analysis/metrics/slice.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "analysis/metrics/work_sizes.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

/// This is a stable counting sort, for keys that are indexes.
std::vector<uint32_t> sorted_by_index(const std::vector<uint32_t>& items, const auto& index_of) {
  std::vector<uint32_t> starts;
  for (const uint32_t item : items) {
    const size_t index = index_of(item);
    if (index >= starts.size()) starts.resize(index + 1);
    ++starts[index];
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint32_t{0});
  std::vector<uint32_t> sorted(items.size());
  for (const uint32_t item : items) sorted[starts[index_of(item)]++] = item;
  return sorted;
}

}  // namespace

Slice::Slice(const Recording& recording, const CounterIndex& counters, std::vector<Launch> launches,
             std::span<const uint32_t> entry_of_dispatch)
    : recording_(recording), counters_(counters), launches_(std::move(launches)) {
  dispatches_.reserve(entry_of_dispatch.size());
  for (uint32_t i = 0; i < entry_of_dispatch.size(); ++i) {
    if (entry_of_dispatch[i] != kNoRow) dispatches_.push_back(i);
  }
  const WorkSizes sizes(recording);
  const auto shape_of = [&](uint32_t index) { return sizes.class_of(recording.dispatches[index]); };
  dispatches_ = sorted_by_index(sorted_by_index(dispatches_, shape_of),
                                [&](uint32_t dispatch) { return entry_of_dispatch[dispatch]; });

  durations_.reserve(size());
  uint32_t last_shape = kNoRow;
  for (size_t row = 0; row < size(); ++row) {
    const uint32_t entry = entry_of_dispatch[dispatches_[row]];
    const uint32_t shape = shape_of(dispatches_[row]);
    durations_.push_back(recording.dispatches[dispatches_[row]].duration);
    if (groups_.empty() || groups_.back().entry != entry) groups_.push_back({entry, {row}});
    Group& group = groups_.back();
    if (std::exchange(last_shape, shape) != shape || group.shapes.empty()) {
      group.shapes.push_back({row});
      ++shape_count_;
    }
    ++group.rows.size;
    ++group.shapes.back().size;
  }

  if (counters.passes().empty()) return;
  std::vector<uint32_t> row_of_dispatch(recording.dispatches.size(), kNoRow);
  for (uint32_t row = 0; row < size(); ++row) row_of_dispatch[dispatches_[row]] = row;
  for (const Pass* pass : counters.passes()) {
    std::vector<uint32_t>& rows = rows_in_pass_.emplace_back(size(), kNoRow);
    for (uint32_t i = 0; i < pass->dispatches.size(); ++i) {
      if (const uint32_t row = row_of_dispatch[pass->dispatches[i]]; row != kNoRow) rows[row] = i;
    }
  }
}

double Slice::launch_value(const Input& input, Stretch shape) const {
  const Launch& launch = launches_[recording_.dispatches[dispatches_[shape.first]].shape];
  const int64_t value = launch.*input.property->member;
  return value == kUnknown ? kAbsent : static_cast<double>(value);
}

void Slice::gather(const Input& input, std::span<double> column) const {
  switch (input.kind) {
    case Input::Kind::kCounter:
      return input.counter->values.gather(rows_in_pass_[input.pass.value_or(0)], column);
    case Input::Kind::kDuration:
      return gather_durations(input, column);
    case Input::Kind::kLaunch:
      for (const Group& group : groups_) {
        for (const Stretch shape : group.shapes) {
          std::ranges::fill(shape.of(column), launch_value(input, shape));
        }
      }
      return;
    case Input::Kind::kBoundSide:
      return void(std::ranges::fill(column, 0));
  }
}

/// A pass that has no time of its own borrows the dispatch's.
void Slice::gather_durations(const Input& input, std::span<double> column) const {
  if (!input.pass) return void(std::ranges::copy(durations_, column.begin()));
  const std::vector<double>& durations = counters_.passes()[*input.pass]->durations;
  const std::vector<uint32_t>& rows = rows_in_pass_[*input.pass];
  for (size_t row = 0; row < size(); ++row) {
    if (rows[row] == kNoRow) {
      column[row] = kAbsent;
    } else {
      column[row] = std::isnan(durations[rows[row]]) ? durations_[row] : durations[rows[row]];
    }
  }
}

bool Slice::has_long_shapes() const {
  constexpr size_t kLeastRowsPerShape = 8;
  return size() >= kLeastRowsPerShape * shape_count_;
}

std::span<const long double> Slice::shape_sums(const Input& input) const {
  std::unique_lock lock(sums_mutex_);
  const auto known = std::ranges::find(sums_, input, &Sums::input);
  Sums& sums = known != sums_.end() ? *known : sums_.emplace_back(input);
  lock.unlock();
  std::call_once(sums.is_summed, [&] {
    const auto room = std::make_unique_for_overwrite<double[]>(size());
    const std::span column(room.get(), size());
    gather(input, column);
    for (const Group& group : groups_) {
      for (const Stretch shape : group.shapes) {
        sums.of_shapes.push_back(exact_sum(shape.of(column)));
      }
    }
    if (std::ranges::any_of(sums.of_shapes, [](long double sum) { return std::isnan(sum); })) {
      sums.of_shapes.clear();
    }
  });
  return sums.of_shapes;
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
