#include "cupti/rotation.h"

#include <algorithm>

#include "collect/nvidia/likeness.h"

namespace ridge::collect::nvidia {
namespace {

/// Now and then a dispatch meets cold caches and takes up to this much longer. Its pass is taken
/// again, but a site where that keeps happening does different work.
constexpr double kHiccupNs = 10'000;
constexpr int kMostRetakes = 2;

}  // namespace

std::optional<size_t> Rotation::take_turn(uint32_t id, uint32_t origin) {
  Site& site = sites_[id];
  site.wants.resize(passes_, true);
  if (site.unsteady || std::ranges::count(site.wants, true) == 0) return std::nullopt;
  const bool is_first_visit = origins_in_pass_.insert(origin).second;
  if (!site.wants[pass_]) {
    // A twin has just had this pass, and the rest of their loop has yet to.
    if (is_first_visit && sites_in_pass_.contains(id)) return std::nullopt;
    if (site.wants.front()) pass_ = 0;
    while (!site.wants[pass_]) pass_ = (pass_ + 1) % passes_;
    origins_in_pass_ = {origin};
    sites_in_pass_.clear();
  }
  sites_in_pass_.insert(id);
  site.wants[pass_] = false;
  return pass_;
}

Rotation::Progress Rotation::finish_turn(uint32_t id, size_t pass,
                                         std::optional<double> duration_ns) {
  Site& site = sites_.at(id);
  site.durations[pass] = duration_ns.value_or(0);
  site.shortest = std::min(site.shortest, duration_ns.value_or(site.shortest));
  for (const auto& [taken, duration] : site.durations) {
    if (is_steady(site.shortest, duration)) continue;
    site.wants[taken] = true;
    site.unsteady |=
        !is_steady(site.shortest, duration - kHiccupNs) || ++site.retakes > kMostRetakes;
  }
  std::erase_if(site.durations, [&](const auto& turn) { return site.wants[turn.first]; });
  if (site.unsteady) return Progress::kUnsteady;
  return site.durations.size() == passes_ ? Progress::kComplete : Progress::kGoingOn;
}

}  // namespace ridge::collect::nvidia
