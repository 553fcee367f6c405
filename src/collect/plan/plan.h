#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/chip.h"
#include "collect/collector.h"

namespace ridge::collect {

/// The formulas that a profile is to make computable.
struct Formulas {
  /// Those of the verdict. Where not every ratio can lie in one pass, theirs do.
  std::vector<Expression> foremost;
  std::vector<Expression> others;
};

struct CounterPlan {
  /// One for each pass if the catalog knows the chip's counter slots, else one for each formula.
  std::vector<CounterGroup> groups;
  /// Left out of the groups.
  std::set<std::string> unavailable;
};

using CounterTest = std::function<bool(std::string_view name)>;

CounterPlan plan_counters(
    const Chip& chip, const Formulas& formulas,
    const CounterTest& is_available = [](std::string_view) { return true; });

}  // namespace ridge::collect
