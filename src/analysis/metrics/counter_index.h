#pragma once

// A recording has its counters in passes and under several spellings. The index finds them.

#include <bitset>
#include <cstddef>
#include <deque>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "catalog/chip.h"
#include "model/recording.h"

namespace ridge::analysis {

/// Profiles have a few dozen passes. More come only of scattered damage, and the smallest are then
/// ignored.
inline constexpr size_t kMaxPasses = 256;

/// Bit i stands for CounterIndex::passes()[i].
using PassSet = std::bitset<kMaxPasses>;

/// CounterPlaces lists one counter in all the passes that have it.
struct CounterPlaces {
  PassSet passes;
  /// Each copy has the index of its pass. The preferred one comes first.
  std::vector<std::pair<size_t, const Counter*>> copies;

  const Counter& in_pass(size_t pass) const;
};

/// These counters read 0 because they did not count.
struct DeadCounters {
  const DeadCounterSign* sign = nullptr;
  size_t dead_dispatches = 0;
  size_t counted_dispatches = 0;
};

/// A CounterIndex finds counters under any of their spellings. Values of dead counters are absent.
class CounterIndex {
 public:
  CounterIndex(const Recording& recording, const Chip& chip);
  CounterIndex(const CounterIndex&) = delete;
  CounterIndex& operator=(const CounterIndex&) = delete;

  /// The passes that measured most dispatches are preferred, and come first.
  const std::vector<const Pass*>& passes() const { return passes_; }

  const CounterPlaces* find(std::string_view name) const;
  const CounterPlaces* find(std::string_view name, int channel) const;

  /// Gives one more than the highest L2 channel that any counter was recorded for.
  int channels() const { return channels_; }

  /// Gives the names of all counters but those of single channels, as first recorded.
  const std::vector<std::string_view>& names() const { return names_; }

  const std::vector<DeadCounters>& dead() const { return dead_; }

 private:
  /// Gives, for each dispatch, the counter's least value in any pass, or kAbsent.
  std::vector<double> least_values(const std::string& name, size_t dispatches) const;
  void drop_dead(const DeadCounterSign& sign, size_t dispatches);
  void drop_values(const std::string& name, const std::vector<bool>& is_dead, bool only_zeros);

  const Chip& chip_;
  std::vector<const Pass*> passes_;
  StringMap<CounterPlaces> by_key_;
  std::vector<std::string_view> names_;
  int channels_ = 0;
  std::vector<DeadCounters> dead_;
  /// These stand in for the recorded ones that have dead values.
  std::deque<Counter> cleaned_;
};

/// Splits "TCC_HIT[7]" into "TCC_HIT" and 7. Any other name has no channel.
std::pair<std::string_view, std::optional<int>> split_channel(std::string_view name);

}  // namespace ridge::analysis
