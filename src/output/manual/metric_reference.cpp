#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "base/ranges.h"
#include "output/manual/manual.h"
#include "output/manual/markdown.h"
#include "output/markdown/markup.h"
#include "session/explain.h"

namespace ridge::output {
namespace {

using Chips = std::vector<const Chip*>;

std::string formula_code(const std::optional<Formula>& formula) {
  return formula ? fmt::format("`{}`", replace_all(trim(formula->text), "\n", " ")) : "";
}

std::string id_list(const Chip& chip, const Metric& metric) {
  std::vector<std::string> ids = session::ids_of(chip, metric);
  for (std::string& id : ids) id += metric.per_channel ? ".N" : "";
  return join(ids, ", ");
}

/// One item for each different thing that `describe` says of a metric on these chips.
std::string items_by_chip(std::string_view label, const Chips& chips,
                          const std::function<std::string(const Chip&)>& describe) {
  using Variant = std::pair<std::string, std::vector<std::string>>;
  std::vector<Variant> variants;
  for (const Chip* chip : chips) {
    const std::string text = describe(*chip);
    if (text.empty()) continue;
    auto same = std::ranges::find(variants, text, &Variant::first);
    if (same == variants.end()) same = variants.insert(same, {text, {}});
    same->second.push_back(chip->arch());
  }
  std::string items;
  for (const auto& [text, architectures] : variants) {
    items += fmt::format("- {} on {}: {}\n", label, join(architectures, ", "), text);
  }
  return items;
}

std::string metric_entry(const MetricDefinition& definition, const Chips& chips) {
  const std::string& key = definition.key;
  const Metric& first = chips.front()->metric(key);
  const std::string_view unit = definition.unit.label;
  const std::string title = unit.empty() ? first.name : fmt::format("{} ({})", first.name, unit);
  const auto formula = [&](const Chip& chip) { return formula_code(chip.metric(key).formula); };
  const auto peak = [&](const Chip& chip) { return formula_code(chip.metric(key).peak); };
  const auto caveat = [&](const Chip& chip) { return escaped_markdown(chip.metric(key).caveat); };
  const auto other_meaning = [&](const Chip& chip) {
    const Metric& own = chip.metric(key);
    if (own.name == first.name && own.about == first.about) return std::string();
    return fmt::format("**{}.** {}", escaped_markdown(own.name), escaped_markdown(own.about));
  };
  const auto ids = [&](const Chip& chip) { return id_list(chip, chip.metric(key)); };
  return fmt::format("\n### `{}`\n\n**{}.** {}\n\n", key, escaped_markdown(title),
                     escaped_markdown(first.about)) +
         items_by_chip("Meaning", chips, other_meaning) + items_by_chip("Formula", chips, formula) +
         items_by_chip("Peak", chips, peak) + items_by_chip("Ids", chips, ids) +
         items_by_chip("Caveat", chips, caveat);
}

/// Those with architectures of their own. The first of these stands for the rest.
std::vector<const Family*> listed_families(const Catalog& catalog) {
  std::vector<const Family*> families;
  for (const Family& family : catalog.definitions().families) {
    const std::vector<std::string>& own = family.architectures;
    if (!own.empty() && own.front() != kUnknownArch) families.push_back(&family);
  }
  std::ranges::sort(families, {}, [](const Family* one) { return one->architectures.front(); });
  return families;
}

std::string family_row(const Family& family) {
  const std::vector<std::string>& own = family.architectures;
  const std::vector<std::string> models = mapped(family.models, &Model::name);
  return fmt::format("| {} | {} | {} |\n", own.front(), join({own.begin() + 1, own.end()}, ", "),
                     join(models, ", "));
}

}  // namespace

std::string metric_reference(const Catalog& catalog) {
  Chips all;
  std::string chip_table = "| Chip | Also stands for | Models |\n|---|---|---|\n";
  for (const Family* family : listed_families(catalog)) {
    all.push_back(&catalog.chip(family->architectures.front()));
    chip_table += family_row(*family);
  }

  // By the first word of their keys.
  std::map<std::string_view, std::string> sections;
  for (const MetricDefinition& definition : catalog.definitions().metrics) {
    Chips chips = all;
    std::erase_if(chips, [&](const Chip* chip) { return !chip->metric(definition.key).supported; });
    if (chips.empty()) continue;
    sections[split(definition.key, '.').front()] += metric_entry(definition, chips);
  }

  std::vector<std::string> contents;
  std::string body;
  for (const auto& [name, entries] : sections) {
    contents.push_back(markdown_link(name));
    body += fmt::format("\n## {}\n{}", name, entries);
  }
  return fmt::format(
      "{}`ridge explain KEY` shows one metric, with its counters. `-b` takes keys and ids.\n"
      "A metric exists on the chips that have a [formula](catalog.md#formulas) for it.\n"
      "In an id, N is the number of an L2 channel.\n\n"
      "{}\n{}\n{}",
      reference_heading("Metric reference"), chip_table, join(contents, ",\n"), body);
}

}  // namespace ridge::output
