#include "cupti/sites.h"

#include <algorithm>

namespace ridge::collect::nvidia {
namespace {

/// These bound the cost of a kernel that comes in no fixed order, and of one whose shape changes
/// with every dispatch. Past the first, all the new sites of a shape are one.
constexpr int kMostSitesWithHistory = 256;
constexpr int kMostSitesPerKernel = 512;

/// A loop must have more dispatches than this before sharing passes is cheaper than replay.
constexpr uint64_t kShortLoop = 3;

/// Setting a model up repeats a few kernels, and each of its layers has more.
constexpr int kFewestInLayer = 6;

/// No one site may use up the tail, which later and smaller ones have more need of.
constexpr double kFewestSitesInTail = 6;

/// A loop in which the program never waits may be one over a few layers, which ends before this.
constexpr uint64_t kMostDispatchesToSettle = 5;

}  // namespace

Sites::Site* Sites::visit(uint32_t number, const LaunchShape& shape, const History& history,
                          bool is_unbounded) {
  Kernel& kernel = kernels_[number];
  std::tuple key(number, shape, history);
  auto known = site_by_key_.find(key);
  if (known == site_by_key_.end() && kernel.sites >= kMostSitesWithHistory) {
    std::get<History>(key) = {};
    known = site_by_key_.find(key);
  }
  if (known == site_by_key_.end()) {
    if (kernel.sites >= kMostSitesPerKernel && !is_unbounded) return nullptr;
    ++kernel.sites;
    const auto id = static_cast<uint32_t>(sites_.size());
    sites_.push_back({id, id, &kernel, &codes_[shape.function], &shapes_[{number, shape}]});
    sites_.back().code->sites.push_back(id);
    sites_.back().shape->sites.push_back(id);
    known = site_by_key_.emplace(key, &sites_.back()).first;
  }
  Site& site = *known->second;
  site.previous = std::exchange(site.latest, ++dispatches_);
  site.previous_holdings = std::exchange(site.latest_holdings, holdings_);
  if (++site.dispatches <= 2) last_novelty_ = dispatches_;
  if (site.dispatches > 1 && site.period() >= kFewestInLayer) {
    site.shortest_period = std::min(site.shortest_period, site.period());
  }
  site.shape->latest = dispatches_;
  if (++site.shape->dispatches == 1) ++site.kernel->shapes;
  return &site;
}

bool Sites::fits_in_tail(const Site& site, double share) const {
  double all_ns = 0;
  double tail_ns = 0;
  for (const Site& other : sites_) {
    all_ns += other.time_ns();
    if (other.is_passed_over || other.id == site.id) tail_ns += other.time_ns();
  }
  return std::max(tail_ns, kFewestSitesInTail * site.time_ns()) <= share * all_ns;
}

bool Sites::is_in_short_loop(const Site& site) const {
  return site.dispatches > 1 && site.period() <= kShortLoop;
}

bool Sites::is_in_small_loop(const Site& site) const {
  const auto came = [&](const auto& entry) { return entry.second.latest > site.previous; };
  return site.dispatches < 2 || std::ranges::count_if(shapes_, came) < kFewestInLayer;
}

bool Sites::is_in_outer_loop(const Site& site) const {
  const auto came_once = [&](const Site& other) {
    return other.latest > site.previous && other.previous <= site.previous;
  };
  const auto singles = static_cast<uint64_t>(std::ranges::count_if(sites_, came_once));
  return !is_in_small_loop(site) && site.period() < 2 * site.shortest_period &&
         site.period() >= 2 * singles;
}

bool Sites::has_settled(const Site& site) const {
  const Site& leader = sites_[site.leader];
  return std::max(site.dispatches, leader.dispatches) > kMostDispatchesToSettle ||
         (site.previous > last_novelty_ && last_wait_ >= site.previous) || is_in_outer_loop(site);
}

}  // namespace ridge::collect::nvidia
