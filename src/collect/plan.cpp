#include "collect/plan.h"

#include <set>
#include <string>

namespace ridge {
namespace {

CounterGroup counters_of(const Metric& metric, const Chip& chip) {
  if (!metric.supported) return {};
  std::set<std::string> counters;
  for (const auto* formula : {&metric.formula, &metric.peak}) {
    if (!*formula) continue;
    chip.add_counters((*formula)->expression, Chip::Alternatives::kPreferred, counters);
  }
  return {counters.begin(), counters.end()};
}

}  // namespace

RunPlan plan_metrics(const Chip& chip, const std::vector<const Metric*>& metrics) {
  std::set<CounterGroup> groups;
  for (const Metric* metric : metrics) groups.insert(counters_of(*metric, chip));
  groups.erase(CounterGroup());
  return {{groups.begin(), groups.end()}};
}

}  // namespace ridge
