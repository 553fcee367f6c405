#include "analysis/metrics/slice.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "analysis/metrics/work_sizes.h"
#include "base/ranges.h"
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
  if (!counters.passes().empty()) index_passes();
}

void Slice::index_passes() {
  std::vector<uint32_t> row_of_dispatch(recording_.dispatches.size(), kNoRow);
  for (uint32_t row = 0; row < size(); ++row) row_of_dispatch[dispatches_[row]] = row;
  for (const Pass* pass : counters_.passes()) {
    std::vector<uint32_t>& rows = rows_in_pass_.emplace_back(size(), kNoRow);
    for (uint32_t i = 0; i < pass->dispatches.size(); ++i) {
      if (const uint32_t row = row_of_dispatch[pass->dispatches[i]]; row != kNoRow) rows[row] = i;
    }
    is_in_every_pass_ &= !contains(rows, kNoRow);
  }

  // Reading a whole column in order costs about as much as picking out this share of its rows.
  constexpr size_t kRowsReadForOnePicked = 4;
  const bool is_dense = kRowsReadForOnePicked * size() >= recording_.dispatches.size();
  if (!is_in_every_pass_ || !is_dense || !has_long_shapes()) return;
  for (size_t pass = 0; pass < rows_in_pass_.size(); ++pass) {
    std::vector<uint32_t>& shapes =
        shapes_in_pass_.emplace_back(counters_.passes()[pass]->dispatches.size(), shape_count_);
    const std::span rows(rows_in_pass_[pass]);
    uint32_t number = 0;
    for (const Group& group : groups_) {
      for (const Stretch shape : group.shapes) {
        for (const uint32_t row : shape.of(rows)) shapes[row] = number;
        ++number;
      }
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

std::vector<long double> Slice::sum_in_place(const Input& input) const {
  if (input.kind != Input::Kind::kCounter || shapes_in_pass_.empty()) return {};
  std::vector<int64_t> sums(shape_count_ + 1);
  if (!input.counter->values.add_to_groups(shapes_in_pass_[input.pass.value_or(0)], sums)) {
    return {};
  }
  return {sums.begin(), sums.end() - 1};
}

std::vector<long double> Slice::sum_gathered(const Input& input) const {
  const auto room = std::make_unique_for_overwrite<double[]>(size());
  const std::span column(room.get(), size());
  gather(input, column);
  std::vector<long double> sums;
  for (const Group& group : groups_) {
    for (const Stretch shape : group.shapes) {
      if (std::isnan(sums.emplace_back(exact_sum(shape.of(column))))) return {};
    }
  }
  return sums;
}

std::span<const long double> Slice::shape_sums(const Input& input) const {
  std::unique_lock lock(sums_mutex_);
  const auto known = std::ranges::find(sums_, input, &Sums::input);
  Sums& sums = known != sums_.end() ? *known : sums_.emplace_back(input);
  lock.unlock();
  std::call_once(sums.is_summed, [&] {
    sums.of_shapes = sum_in_place(input);
    if (sums.of_shapes.empty()) sums.of_shapes = sum_gathered(input);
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
