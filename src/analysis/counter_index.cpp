#include "analysis/counter_index.h"

#include <algorithm>

namespace ridge {
namespace {

constexpr int kMaxChannels = 1024;

}  // namespace

std::pair<std::string_view, std::optional<int>> split_channel(std::string_view name) {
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
  for (const std::string& name : chip.never_zero_counters()) {
    const auto found = by_key_.find(chip.counter_key(name));
    if (found != by_key_.end()) found->second.never_zero = true;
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

}  // namespace ridge
