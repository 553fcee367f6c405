#pragma once

#include <span>
#include <vector>

#include "catalog/definitions.h"
#include "collect/collector.h"

namespace ridge::collect {

/// A GPU counts few events at once, so counters are packed into passes. A Term is counters that are
/// worth reading in the same pass, and its weight says how much.
struct Term {
  CounterGroup counters;
  int weight = 1;
};

/// Says whether the hardware can count these at once.
bool fits_one_pass(const CounterGroup& counters, std::span<const SlotPool> pools);

/// Divides counters into as few passes as the fullest pool allows, keeping as many terms whole as
/// that leaves room for. Passes with weightier terms come first.
std::vector<CounterGroup> pack_passes(std::span<const Term> terms, std::span<const SlotPool> pools);

}  // namespace ridge::collect
