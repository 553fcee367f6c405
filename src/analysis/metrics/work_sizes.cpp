#include "analysis/metrics/work_sizes.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "model/likeness.h"

namespace ridge::analysis {
namespace {

struct Counted {
  double duration = 0;
  size_t pass = 0;
};

std::vector<std::vector<Counted>> counted_by_shape(const Recording& recording) {
  std::vector<std::vector<Counted>> counted(recording.shapes.size());
  const auto is_partial = [&](const Pass& pass) {
    return pass.dispatches.size() < recording.dispatches.size();
  };
  if (std::ranges::none_of(recording.passes, is_partial)) return counted;
  for (size_t pass = 0; pass < recording.passes.size(); ++pass) {
    for (const uint32_t index : recording.passes[pass].dispatches) {
      const Dispatch& dispatch = recording.dispatches[index];
      if (dispatch.duration > 0) counted[dispatch.shape].push_back({dispatch.duration, pass});
    }
  }
  return counted;
}

/// Adds a border in each gap between the times that leaves every pass on both of its sides.
void add_borders(std::span<Counted> counted, std::vector<double>& borders) {
  std::ranges::sort(counted, {}, &Counted::duration);
  std::set<size_t> passes;
  size_t last_start = counted.size();
  for (size_t i = counted.size(); i-- > 0;) {
    if (passes.insert(counted[i].pass).second) last_start = i;
  }
  std::set<size_t> seen;
  for (size_t i = 1; i <= last_start && i < counted.size(); ++i) {
    seen.insert(counted[i - 1].pass);
    if (seen.size() < passes.size() || is_steady(counted[i - 1].duration, counted[i].duration)) {
      continue;
    }
    borders.push_back(std::sqrt(counted[i - 1].duration * counted[i].duration));
    seen.clear();
  }
}

}  // namespace

WorkSizes::WorkSizes(const Recording& recording) {
  for (std::vector<Counted>& counted : counted_by_shape(recording)) {
    first_class_.push_back(static_cast<uint32_t>(least_ns_.size()));
    least_ns_.push_back(0);
    add_borders(counted, least_ns_);
  }
  first_class_.push_back(static_cast<uint32_t>(least_ns_.size()));
}

uint32_t WorkSizes::class_of(const Dispatch& dispatch) const {
  uint32_t found = first_class_[dispatch.shape];
  const uint32_t end = first_class_[dispatch.shape + 1];
  while (found + 1 < end && least_ns_[found + 1] <= dispatch.duration) ++found;
  return found;
}

}  // namespace ridge::analysis
