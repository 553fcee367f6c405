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

std::optional<size_t> Rotation::take_turn(uint32_t id) {
  Site& site = sites_[id];
  site.wants.resize(passes_, true);
  site.last_round = round_;
  if (!is_live(site)) return std::nullopt;
  // The sites that still want this pass are waited for, but their loop may have ended.
  if (!site.wants[pass_] && (!is_wanted(pass_) || ++skipped_ >= live_sites())) {
    start_round();
    site.last_round = round_;
  }
  if (!site.wants[pass_]) return std::nullopt;
  site.wants[pass_] = false;
  skipped_ = 0;
  return pass_;
}

bool Rotation::is_live(const Site& site) const {
  return !site.unsteady && site.last_round + 1 >= round_ &&
         std::ranges::count(site.wants, true) > 0;
}

size_t Rotation::live_sites() const {
  return std::ranges::count_if(sites_, [&](const auto& entry) { return is_live(entry.second); });
}

bool Rotation::is_wanted(size_t pass) const {
  return std::ranges::any_of(
      sites_, [&](const auto& entry) { return entry.second.wants[pass] && is_live(entry.second); });
}

void Rotation::start_round() {
  ++round_;
  skipped_ = 0;
  const size_t last = passes_ - 1;
  for (size_t step = 1; step <= passes_; ++step) {
    const size_t pass = (pass_ + step) % passes_;
    if (pass != last && is_wanted(pass)) {
      pass_ = pass;
      return;
    }
  }
  pass_ = last;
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
