#include "catalog/chip.h"

#include <stdexcept>

#include "base/error.h"
#include "base/ranges.h"
#include "catalog/metric_graph.h"

namespace ridge::inline catalog {

Chip::Chip(std::string arch, std::vector<const Family*> lineage, const Definitions& definitions,
           Ids ids)
    : arch_(std::move(arch)), lineage_(std::move(lineage)), definitions_(definitions), ids_(ids) {
  for (const Family* family : lineage_) facts_.insert(family->facts.begin(), family->facts.end());
  for (const MetricDefinition& metric : definitions.metrics) add_metric(metric);
  link_metrics(metrics_, metric_index_);
  for (const PanelDefinition& panel : definitions.panels) add_block(panel);
  std::ranges::sort(blocks_, {}, [](const Block& block) { return block.definition->id; });
}

bool Chip::is_listed() const { return contains(lineage_.front()->architectures, arch_); }

bool Chip::belongs_to(std::string_view family) const {
  return contains(lineage_, family, &Family::name);
}

bool Chip::reads_counters() const {
  return std::ranges::any_of(metrics_, [&](const Metric& metric) {
    std::set<std::string> counters;
    if (metric.supported) add_counters(metric.formula->expression, Alternatives::kAll, counters);
    return !counters.empty();
  });
}

bool Chip::collects_counters() const {
  return !counter_slots().empty() || std::ranges::any_of(lineage_, &Family::driver_plans_passes);
}

const std::vector<SlotPool>& Chip::counter_slots() const {
  for (const Family* family : lineage_) {
    if (!family->counter_slots.empty()) return family->counter_slots;
  }
  return lineage_.back()->counter_slots;
}

const SlotPool* Chip::slot_pool(std::string_view counter) const {
  const auto pool = std::ranges::find_if(counter_slots(),
                                         [&](const SlotPool& one) { return one.counts(counter); });
  return pool == counter_slots().end() ? nullptr : &*pool;
}

/// Events move between generations, so their numbers are not inherited.
std::optional<int64_t> Chip::extra_event(const std::string& counter) const {
  const auto& events = lineage_.front()->extra_events;
  const auto found = events.find(counter);
  return found == events.end() ? std::nullopt : std::optional(found->second);
}

const PerformanceLevels* Chip::performance_levels() const {
  for (const Family* family : lineage_) {
    if (family->performance_levels) return &*family->performance_levels;
  }
  return nullptr;
}

std::string_view Chip::unit_name(std::string_view unit) const {
  const auto& names = lineage_.back()->unit_names;
  const auto found = names.find(unit);
  return found == names.end() ? unit : found->second;
}

const std::string* Chip::find_text(const ByFamily& texts) const {
  const auto text_for = [&](std::string_view family) {
    const auto found = std::ranges::find(texts, family, &ByFamily::value_type::first);
    return found == texts.end() ? nullptr : &found->second;
  };
  for (const Family* family : lineage_) {
    if (const std::string* own = text_for(family->name)) return own;
  }
  return text_for("");
}

std::string Chip::text(const ByFamily& texts) const {
  if (texts.empty()) return "";
  if (const std::string* own = find_text(texts)) return *own;
  throw InputError("'{}' is written for {}, but not for {}", texts.front().second,
                   texts.front().first, arch_);
}

std::string Chip::with_words(std::string text) const {
  if (text.find('{') == std::string::npos) return text;
  for (const Family* family : lineage_) {
    for (const auto& [fact, word] : family->words) text = replace_all(text, '{' + fact + '}', word);
  }
  return replace_all(text, "{lds}", capitalized(terms().lds));
}

const Metric* Chip::find_metric(std::string_view key) const {
  const auto found = metric_index_.find(key);
  return found == metric_index_.end() ? nullptr : found->second;
}

const Metric& Chip::metric(std::string_view key) const {
  const Metric* found = find_metric(key);
  if (found == nullptr) throw std::logic_error(fmt::format("the catalog lacks {}", key));
  return *found;
}

std::string Chip::counter_key(std::string_view name) const {
  constexpr std::string_view kTotalSuffix = "_SUM";
  std::string key = to_upper(name);
  if (key.ends_with(kTotalSuffix)) key.resize(key.size() - kTotalSuffix.size());
  for (const auto& [old_prefix, prefix] : definitions_.counters.renamed) {
    if (key.starts_with(old_prefix)) return key.replace(0, old_prefix.size(), prefix);
  }
  return key;
}

bool Chip::is_old_spelling(std::string_view name) const {
  return !to_upper(name).starts_with(counter_key(name));
}

bool Chip::supports(const Expression& expression) const {
  if (expression.op == Op::kMetric) return metric(expression.name).supported;
  const auto supported = [&](const Expression& operand) { return supports(operand); };
  return expression.op == Op::kFirst ? std::ranges::any_of(expression.operands, supported)
                                     : std::ranges::all_of(expression.operands, supported);
}

void Chip::add_counters(const Expression& expression, Alternatives alternatives,
                        std::set<std::string>& counters) const {
  if (expression.op == Op::kCounter) counters.insert(expression.name);
  if (expression.op == Op::kChannelCounter) counters.insert(expression.name + "[]");
  if (expression.op == Op::kMetric) {
    const Metric& named = metric(expression.name);
    if (named.supported && named.formula) {
      add_counters(named.formula->expression, alternatives, counters);
    }
  }
  const bool is_choice = expression.op == Op::kFirst;
  for (const Expression& operand : expression.operands) {
    if (is_choice && !supports(operand)) continue;
    add_counters(operand, alternatives, counters);
    if (is_choice && alternatives == Alternatives::kPreferred) break;
  }
}

std::optional<Formula> Chip::choose_formula(const MetricDefinition& metric,
                                            const ByFamily& texts) const {
  const std::string* text = find_text(texts);
  if (text == nullptr || *text == "unsupported" || *text == "none") return std::nullopt;
  try {
    return Formula{*text, parse_formula(*text)};
  } catch (const InputError& error) {
    throw InputError("{} > {}: {}", metric.source, metric.key, error.what());
  }
}

void Chip::add_metric(const MetricDefinition& definition) {
  static const ByFamily kWhole = {{"", "100"}};
  const bool is_share =
      definition.unit.dimension == Dimension::kPercent && definition.ceiling.empty();
  // A metric need not have texts for the chips that cannot measure it.
  const auto text_or = [&](const ByFamily& texts, const std::string& otherwise) {
    const std::string* own = find_text(texts);
    return own == nullptr ? otherwise : *own;
  };
  Metric& metric = metrics_.emplace_back(
      Metric{.definition = &definition,
             .name = with_words(text_or(definition.name, definition.key)),
             .unit = std::string(unit_name(definition.unit.label)),
             .about = text_or(definition.about, ""),
             .caveat = text_or(definition.caveat, ""),
             .formula = choose_formula(definition, definition.formula),
             .peak = choose_formula(definition, definition.peak),
             .ceiling = choose_formula(definition, is_share ? kWhole : definition.ceiling)});
  if (!metric_index_.emplace(definition.key, &metric).second) {
    throw InputError("{}: the metric {} exists already", definition.source, definition.key);
  }
}

bool Chip::passes(const FamilyFilter& filter) const {
  const auto includes_this = [&](const std::string& family) { return belongs_to(family); };
  return (filter.only.empty() || std::ranges::any_of(filter.only, includes_this)) &&
         std::ranges::none_of(filter.except, includes_this);
}

const Metric& Chip::metric_of_panel(const PanelDefinition& panel, const std::string& key) const {
  const Metric* found = find_metric(key);
  if (found == nullptr) throw InputError("{}: there is no metric {}", panel.source, key);
  return *found;
}

void Chip::set_chart(const PanelDefinition& panel, const ChartLayout& chart) {
  if (panel.role != BlockRole::kMemoryChart || !chart_.core.empty()) {
    throw InputError("{}: a chip has one chart, which is in block 3", panel.source);
  }
  for (const auto* parts : {&chart.core, &chart.caches, &chart.memory}) {
    for (const ChartPart& part : *parts) {
      for (const auto* fields : {&part.in, &part.counts, &part.values, &part.gauges, &part.out}) {
        // A misspelt key would otherwise only leave a gap.
        for (const ChartField& field : *fields) metric_of_panel(panel, field.metric);
      }
    }
  }
  chart_ = chart;
}

std::vector<const RowDefinition*> Chip::rows_of(const Table& table) const {
  std::vector<const RowDefinition*> rows;
  const Numbering& later = definitions_.later_ids;
  if (ids_ == Ids::kLater && passes(later.families) && later.tables.contains(table.id)) {
    for (const RowDefinition& row : later.tables.at(table.id)) rows.push_back(&row);
  }
  const std::vector<const RowDefinition*> moved = rows;
  for (const RowDefinition& row : table.definition->rows) {
    if (!contains(moved, row.metric, &RowDefinition::metric)) rows.push_back(&row);
  }
  return rows;
}

void Chip::add_block(const PanelDefinition& panel) {
  for (const Block& other : blocks_) {
    if (other.definition->id == panel.id) {
      throw InputError("{}: the block {} exists already", panel.source, panel.id);
    }
    if (other.definition->role == panel.role && panel.role != BlockRole::kMetrics) {
      throw InputError("{}: the block {} has that role already", panel.source,
                       other.definition->id);
    }
  }
  Block block{.definition = &panel};
  for (const TableDefinition& definition : panel.tables) {
    if (!passes(definition.families)) continue;
    if (definition.chart) set_chart(panel, *definition.chart);
    Table table{.id = fmt::format("{}.{}", panel.id, definition.id), .definition = &definition};
    for (const RowDefinition* written : rows_of(table)) {
      const RowDefinition& row = *written;
      const Metric* metric = &metric_of_panel(panel, row.metric);
      const auto& peak = row.peak.empty() ? metric->peak : metric_of_panel(panel, row.peak).formula;
      if (!passes(row.families) || (row.families.only.empty() && !metric->supported)) continue;
      if (metric->supported && metric->per_channel != definition.per_channel) {
        throw InputError("{}: {} and its table differ in per_channel", panel.source, row.metric);
      }
      table.rows.push_back(
          {definition.per_channel ? table.id : fmt::format("{}.{}", table.id, table.rows.size()),
           row.name.empty() || text(row.name).empty() ? metric->name : with_words(text(row.name)),
           metric, peak ? &*peak : nullptr});
    }
    if (table.rows.empty()) continue;
    table.title = with_words(text(definition.title));
    block.tables.push_back(std::move(table));
  }
  // The roofline stays without its tables, to show measured roofs or say why there is no chart.
  if (block.tables.empty() && !panel.tables.empty() && panel.role != BlockRole::kRoofline) return;
  block.title = with_words(text(panel.title));
  blocks_.push_back(std::move(block));
}

}  // namespace ridge::inline catalog
