#include "analysis/counting.h"

#include <algorithm>
#include <unordered_map>

namespace ridge::analysis {
namespace {

/// Passes may overlap, so it is counters that are looked for.
bool hold_every_counter(const PassSet& passes, const CounterIndex& counters) {
  return std::ranges::all_of(counters.names(), [&](std::string_view name) {
    return (counters.find(name)->passes & passes).any();
  });
}

}  // namespace

void survey_counting(const Slice& slice, const CounterIndex& counters,
                     std::map<size_t, Counting>& by_entry) {
  std::unordered_map<PassSet, bool> known;
  const auto is_complete = [&](const PassSet& passes) {
    const auto [entry, added] = known.try_emplace(passes);
    if (added) entry->second = hold_every_counter(passes, counters);
    return entry->second;
  };
  for (const Slice::Group& group : slice.groups()) {
    Counting& counting = by_entry[group.entry];
    if (slice.is_in_every_pass() && !counters.passes().empty()) {
      counting.dispatches += group.rows.size;
      counting.counted += group.rows.size;
      continue;
    }
    for (const Slice::Stretch shape : group.shapes) {
      PassSet of_shape;
      PassSet fullest;
      for (size_t row = shape.first; row < shape.first + shape.size; ++row) {
        PassSet of_dispatch;
        for (size_t pass = 0; pass < counters.passes().size(); ++pass) {
          of_dispatch[pass] = slice.is_in_pass(row, pass);
        }
        if (of_dispatch.none()) continue;
        of_shape |= of_dispatch;
        if (of_dispatch.count() > fullest.count()) fullest = of_dispatch;
        ++counting.counted;
      }
      counting.dispatches += shape.size;
      counting.incomplete += is_complete(of_shape) ? 0 : shape.size;
      counting.rotated |= fullest != of_shape;
    }
  }
}

}  // namespace ridge::analysis
