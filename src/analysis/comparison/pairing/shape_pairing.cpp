#include "analysis/comparison/pairing/shape_pairing.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/comparison/pairing/match.h"
#include "model/launch_hash.h"

namespace ridge::analysis {
namespace {

using Entry = const KernelReport*;

/// Grids are rounded up to whole workgroups, so tuning scales them only nearly alike.
constexpr double kGridRounding = 0.05;

/// What --group-by split the kernel by, besides its shape.
auto place_of(Entry entry) { return std::tuple(entry->rank, entry->gpu, entry->dispatch_id); }

auto geometry_of(Entry entry) {
  return std::tuple(place_of(entry), launch_of(*entry).grid, launch_of(*entry).workgroup);
}

/// Tuning that changes every shape keeps the order of their grids, and scales them alike. Nothing
/// else tells which problem a changed shape solves.
std::vector<Both<Entry>> take_rescaled(Both<ShapeEntries>& shapes) {
  if (shapes.before.size() != shapes.after.size()) return {};
  std::ranges::sort(shapes.before, {}, geometry_of);
  std::ranges::sort(shapes.after, {}, geometry_of);
  const auto grid_of = [](Entry entry) {
    return std::pair(place_of(entry), launch_of(*entry).grid);
  };
  const auto has_tie = [&](const ShapeEntries& entries) {
    return std::ranges::adjacent_find(entries, {}, grid_of) != entries.end();
  };
  if (has_tie(shapes.before) || has_tie(shapes.after)) return {};

  const auto scale = [&](size_t i) {
    return static_cast<double>(launch_of(*shapes.after[i]).grid) /
           static_cast<double>(launch_of(*shapes.before[i]).grid);
  };
  std::vector<Both<Entry>> matches;
  for (size_t i = 0; i < shapes.before.size(); ++i) {
    const bool is_alike = i == 0 || std::abs(scale(i) / scale(0) - 1) <= kGridRounding;
    if (!is_alike || place_of(shapes.before[i]) != place_of(shapes.after[i])) return {};
    matches.push_back({shapes.before[i], shapes.after[i]});
  }
  shapes = {};
  return matches;
}

bool has_several_shapes(const ShapeEntries& entries) {
  return std::ranges::any_of(
      entries, [&](Entry entry) { return launch_of(*entry) != launch_of(*entries.front()); });
}

}  // namespace

std::vector<KernelPair> pair_shapes(Both<ShapeEntries>& shapes) {
  const bool several = has_several_shapes(shapes.before) || has_several_shapes(shapes.after);
  std::vector<Both<Entry>> matches = take_unique_matches(
      shapes, [](Entry entry) { return std::pair(place_of(entry), launch_of(*entry)); });
  std::ranges::copy(take_unique_matches(shapes, geometry_of), std::back_inserter(matches));
  if (matches.empty()) matches = take_rescaled(shapes);

  std::vector<KernelPair> pairs;
  pairs.reserve(matches.size());
  for (const Both<Entry>& match : matches) {
    KernelPair& pair = pairs.emplace_back(match);
    pair.one_of_several_shapes = several;
    if (several && !shapes.before.empty() && !shapes.after.empty()) {
      pair.notes.push_back({NoteCode::other_shapes_differ,
                            "Its other launch shapes differ between the runs. If tuning changed "
                            "them, this shape may not hold the same work in both."});
    }
  }
  return pairs;
}

}  // namespace ridge::analysis
