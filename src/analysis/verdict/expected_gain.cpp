#include "analysis/verdict/expected_gain.h"

#include <algorithm>
#include <cmath>

namespace ridge::analysis {

double expected_speedup(const std::vector<Demand>& units, double waiting_left,
                        double launch_percent) {
  // With 1 the times would add up, and with infinity only the longest would count. With this, two
  // equal ones take 19% longer than either.
  constexpr double kOverlap = 4;
  // Waves queue for the busiest unit, so they wait for at least this fraction of its time.
  constexpr double kLeastWait = 0.8;
  const auto weight = [](double time) { return std::pow(time, kOverlap); };
  const double running = 100 - launch_percent;
  double before = 0;
  double after = 0;
  double busiest_before = 0;
  double busiest_after = 0;
  for (const Demand& unit : units) {
    const double percent_left = unit.percent * unit.left;
    before += weight(unit.percent);
    after += weight(percent_left);
    busiest_before = std::max(busiest_before, unit.percent);
    busiest_after = std::max(busiest_after, percent_left);
  }
  const double waiting = std::max(weight(running) - before, weight(kLeastWait * busiest_before));
  before += waiting;
  after += std::max(waiting * weight(waiting_left), weight(kLeastWait * busiest_after));
  const double left = running > 0 ? std::pow(after / before, 1 / kOverlap) : 0;
  return 100 / (running * left + launch_percent);
}

}  // namespace ridge::analysis
