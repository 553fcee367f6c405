#include "output/perfetto/dispatch_counters.h"

#include <cmath>

#include "base/text.h"

namespace ridge::output {
namespace {

std::string without_spelling(std::string_view counter) {
  std::string key = to_lower(counter);
  if (key.ends_with("_sum")) key.erase(key.rfind('_'));
  return key;
}

size_t count_present(const Column& values) {
  size_t present = 0;
  for (size_t row = 0; row < values.size(); ++row) present += std::isnan(values[row]) ? 0 : 1;
  return present;
}

}  // namespace

DispatchCounters::DispatchCounters(const Recording& recording, const WorkloadReport& report) {
  std::set<std::string> shown;
  for (const QuantityInfo& quantity : report.quantities) {
    shown.insert(without_spelling(quantity.key));
  }
  for (const Pass& pass : recording.passes) {
    CountedPass counted;
    for (const Counter& counter : pass.counters) {
      if (!shown.contains(without_spelling(counter.name))) continue;
      counted.counters.push_back(&counter);
      if (count_present(counter.values) == recording.dispatches.size()) {
        complete_.insert(counter.name);
      }
    }
    if (counted.counters.empty()) continue;
    counted.rows.assign(recording.dispatches.size(), kNoRow);
    for (uint32_t row = 0; row < pass.dispatches.size(); ++row) {
      counted.rows[pass.dispatches[row]] = row;
    }
    passes_.push_back(std::move(counted));
  }
}

std::map<std::string, double> DispatchCounters::of(uint32_t dispatch) const {
  std::map<std::string, double> values;
  for (const auto& [rows, counters] : passes_) {
    if (rows[dispatch] == kNoRow) continue;
    for (const Counter* counter : counters) {
      const double value = counter->values[rows[dispatch]];
      if (!std::isnan(value)) values.emplace(counter->name, value);
    }
  }
  return values;
}

}  // namespace ridge::output
