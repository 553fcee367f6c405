#include "analysis/metrics/counter_index.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace ridge::analysis {
namespace {

bool ever_reads_zero(const CounterPlaces& places) {
  return std::ranges::any_of(places.copies,
                             [](const auto& copy) { return copy.second->values.holds_zero(); });
}

}  // namespace

std::pair<std::string_view, std::optional<int>> split_channel(std::string_view name) {
  constexpr int kMaxChannels = 1024;
  const size_t open = name.rfind('[');
  if (open != std::string_view::npos && name.ends_with(']')) {
    const auto channel = to_integer(name.substr(open + 1, name.size() - open - 2));
    if (channel && *channel >= 0 && *channel < kMaxChannels) {
      return {name.substr(0, open), static_cast<int>(*channel)};
    }
  }
  return {name, std::nullopt};
}

const Counter& CounterPlaces::in_pass(size_t pass) const {
  return *std::ranges::find(copies, pass, &decltype(copies)::value_type::first)->second;
}

CounterIndex::CounterIndex(const Recording& recording, const Chip& chip) : chip_(chip) {
  for (const Pass& pass : recording.passes) passes_.push_back(&pass);
  std::ranges::stable_sort(passes_, std::greater(),
                           [](const Pass* pass) { return pass->dispatches.size(); });
  passes_.resize(std::min(passes_.size(), kMaxPasses));

  for (size_t pass = 0; pass < passes_.size(); ++pass) {
    for (const Counter& counter : passes_[pass]->counters) {
      CounterPlaces& places = by_key_[chip.counter_key(counter.name)];
      if (places.passes.test(pass)) {
        // A pass with two spellings has the hardware's own under the older one.
        if (chip.is_old_spelling(counter.name)) places.copies.back().second = &counter;
        continue;
      }
      if (const auto channel = split_channel(counter.name).second) {
        channels_ = std::max(channels_, *channel + 1);
      } else if (places.copies.empty()) {
        names_.emplace_back(counter.name);
      }
      places.passes.set(pass);
      places.copies.emplace_back(pass, &counter);
    }
  }
  for (const DeadCounterSign& sign : chip.definitions().counters.dead_if_zero) {
    const auto is_recorded = [&](const std::string& name) { return find(name) != nullptr; };
    if (chip.passes(sign.families) && std::ranges::all_of(sign.counters, is_recorded) &&
        (sign.despite.empty() || is_recorded(sign.despite))) {
      drop_dead(sign, recording.dispatches.size());
    }
  }
}

std::vector<double> CounterIndex::least_values(const std::string& name, size_t dispatches) const {
  std::vector<double> least(dispatches, kAbsent);
  for (const auto& [pass, counter] : find(name)->copies) {
    for (size_t row = 0; row < counter->values.size(); ++row) {
      double& value = least[passes_[pass]->dispatches[row]];
      value = std::fmin(value, counter->values[row]);
    }
  }
  return least;
}

void CounterIndex::drop_dead(const DeadCounterSign& sign, size_t dispatches) {
  // Most counters are alive, and this finds that out without joining the passes.
  const auto may_be_dead = [&](const std::string& name) { return ever_reads_zero(*find(name)); };
  if (!std::ranges::all_of(sign.counters, may_be_dead)) return;

  std::vector<double> sums(dispatches);
  for (const std::string& name : sign.counters) {
    std::ranges::transform(sums, least_values(name, dispatches), sums.begin(), std::plus());
  }
  const auto zeros = static_cast<size_t>(std::ranges::count(sums, 0.0));
  if (zeros == 0) return;
  const auto counted =
      static_cast<size_t>(std::ranges::count_if(sums, [](double sum) { return sum >= 0; }));
  if (sign.scope == DeadCounterSign::Scope::kEvery && zeros < counted) return;

  const bool only_zeros = sign.scope != DeadCounterSign::Scope::kAny;
  const std::vector<double> activity = sign.despite.empty()
                                           ? std::vector<double>(dispatches, 1)
                                           : least_values(sign.despite, dispatches);
  std::vector<bool> is_dead(dispatches);
  for (size_t i = 0; i < dispatches; ++i) {
    is_dead[i] = only_zeros ? sums[i] == 0 && activity[i] > 0 : sums[i] >= 0;
  }
  const auto dead = static_cast<size_t>(std::count(is_dead.begin(), is_dead.end(), true));
  if (dead == 0) return;
  dead_.push_back({&sign, dead, counted});
  for (const std::string& name : sign.counters) drop_values(name, is_dead, only_zeros);
  if (!sign.spoils_zeros) return;
  for (const auto& [key, places] : by_key_) drop_values(key, is_dead, true);
}

void CounterIndex::drop_values(const std::string& name, const std::vector<bool>& is_dead,
                               bool only_zeros) {
  for (auto& [pass, counter] : by_key_.at(chip_.counter_key(name)).copies) {
    Counter& cleaned = cleaned_.emplace_back(Counter{.name = counter->name, .damaged = true});
    for (size_t row = 0; row < counter->values.size(); ++row) {
      const double value = counter->values[row];
      const bool is_dropped =
          is_dead[passes_[pass]->dispatches[row]] && (value == 0 || !only_zeros);
      cleaned.values.push_back(is_dropped ? kAbsent : value);
    }
    counter = &cleaned;
  }
}

const CounterPlaces* CounterIndex::find(std::string_view name) const {
  const auto found = by_key_.find(chip_.counter_key(name));
  return found == by_key_.end() ? nullptr : &found->second;
}

const CounterPlaces* CounterIndex::find(std::string_view name, int channel) const {
  const auto found = by_key_.find(chip_.counter_key(name) + '[' + std::to_string(channel) + ']');
  return found == by_key_.end() ? nullptr : &found->second;
}

}  // namespace ridge::analysis
