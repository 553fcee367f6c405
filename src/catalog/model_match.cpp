#include "catalog/model_match.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::inline catalog {
namespace {

using Models = std::vector<const Model*>;

bool is_named(const Model& model, const std::string& recorded) {
  // Only the last word is compared, because rocprofv3 says "AMD Instinct MI250X".
  const std::string name = to_upper(recorded.substr(recorded.rfind(' ') + 1));
  return name == model.name || contains(model.aliases, name);
}

/// Returns the models that the device could be. Each clue narrows them, unless it would leave none.
Models possible_models(const Device& device, const Chip& chip) {
  Models models = mapped(chip.models(), [](const Model& model) { return &model; });
  bool any_clue = false;
  const auto narrow = [&](auto fits) {
    if (std::ranges::none_of(models, fits)) return;
    std::erase_if(models, std::not_fn(fits));
    any_clue = true;
  };
  const auto chip_id = static_cast<int64_t>(find_fact(device.facts, "chip_id").value_or(0));
  narrow([&](const Model* model) { return contains(model->chip_ids, chip_id); });
  narrow([&](const Model* model) { return is_named(*model, device.model); });
  narrow([&](const Model* model) {
    return find_fact(model->facts, "compute_units") == find_fact(device.facts, "compute_units");
  });
  return any_clue ? models : Models();
}

Facts table_facts(const Models& models, const Chip& chip) {
  Facts facts = models.empty() ? Facts() : models.front()->facts;
  for (const Model* model : models) {
    std::erase_if(facts, [&](const auto& fact) {
      return find_fact(model->facts, fact.first) != fact.second;
    });
  }
  facts.insert(chip.facts().begin(), chip.facts().end());
  return facts;
}

}  // namespace

std::optional<double> ModelMatch::l2_channels(const Device& device) const {
  const auto per_xcd = find_fact(facts, "l2_channels_per_xcd");
  const auto xcds = find_fact(device.facts, "xcds");
  return per_xcd && xcds ? std::optional(*per_xcd * *xcds) : std::nullopt;
}

std::optional<double> ModelMatch::memory_channels(const Device& device) const {
  const auto all = find_fact(facts, "memory_channels");
  const std::string partition = to_upper(device.detail("memory_partition"));
  const int64_t parts =
      partition.starts_with("NPS") ? to_integer(partition.substr(3)).value_or(0) : 1;
  if (!all || parts <= 0) return std::nullopt;
  return std::ceil(*all / static_cast<double>(parts));
}

ModelMatch match_model(const Device& device, const Chip& chip) {
  const Models models = possible_models(device, chip);
  return {models.size() == 1 ? models.front()->name : "", table_facts(models, chip)};
}

}  // namespace ridge::inline catalog
