#include "catalog/loader.h"

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "base/text.h"
#include "catalog/builtin_data.h"
#include "catalog/node.h"
#include "catalog/yaml.h"

namespace ridge {
namespace {

/// Parsing data/ is a fixed cost of every command, so its nodes are not allocated one by one.
Node::Json parse_data(std::string_view json) {
  boost::json::parse_options options;
  options.max_depth = kMaxYamlDepth + 1;
  return boost::json::parse(
      json, boost::json::make_shared_resource<boost::json::monotonic_resource>(), options);
}

Model read_model(const Node& node) {
  node.allow({"name", "aliases", "chip_ids", "facts"});
  Model model{node["name"].text(), node["aliases"].texts(), node["chip_ids"].list(&Node::integer)};
  node["facts"].each_field([&](const Node& fact) {
    const auto number = to_double(fact.text());
    if (!number) fact.fail("must be a number");
    model.facts[fact.name()] = *number;
  });
  return model;
}

SlotPool read_slot_pool(const Node& node) {
  node.allow({"blocks", "slots"});
  return {node["blocks"].texts(), node["slots"].integer()};
}

Family read_family(const Node& node) {
  node.allow({"name", "extends", "architectures", "pattern", "facts", "vocabulary", "models",
              "counter_slots", "extra_events"});
  Family family{.name = node["name"].text(),
                .extends = node["extends"].optional_text(),
                .architectures = node["architectures"].texts(),
                .pattern = node["pattern"].optional_text(),
                .models = node["models"].list(read_model),
                .counter_slots = node["counter_slots"].list(read_slot_pool)};
  node["extra_events"].each_field(
      [&](const Node& event) { family.extra_events[event.name()] = event.integer(); });
  node["facts"].each_field([&](const Node& fact) {
    if (const auto number = to_double(fact.text())) {
      family.facts[fact.name()] = *number;
    } else {
      family.words[fact.name()] = fact.text();
    }
  });
  node["vocabulary"].each_field(
      [&](const Node& term) { family.vocabulary.emplace_back(term.name(), term.text()); });
  return family;
}

ByFamily read_by_family(const Node& node) {
  if (node.is_text()) return {{"", node.text()}};
  ByFamily texts;
  node.each_field([&](const Node& entry) { texts.emplace_back(entry.name(), entry.text()); });
  return texts;
}

MetricKind read_kind(const Node& node) {
  if (node.is_absent()) return MetricKind::kPlain;
  if (node.text() == "count") return MetricKind::kCount;
  if (node.text() == "launch") return MetricKind::kLaunch;
  node.fail("must be count or launch");
}

std::map<std::string, Wording> read_wording(const Node& node) {
  const auto text = [](const Node& part) {
    return part.is_absent() ? std::nullopt : std::optional(part.text());
  };
  std::map<std::string, Wording> wording;
  node.each_field([&](const Node& family) {
    family.allow({"name", "about", "caveat"});
    wording[family.name()] = {text(family["name"]), text(family["about"]), text(family["caveat"])};
  });
  return wording;
}

MetricDefinition read_metric(const Node& node) {
  node.allow({"name", "about", "caveat", "unit", "kind", "formula", "peak", "ceiling", "wording"});
  const std::string key = node.name();
  if (key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") != std::string::npos ||
      key.find('.') == std::string::npos || key.front() < 'a' ||
      key.find("__") != std::string::npos) {
    node.fail("a metric's key looks like unit.quantity, in lower case");
  }
  const auto unit = find_unit(node["unit"].text());
  if (!unit) node["unit"].fail("must be one of " + join(unit_labels(), ", "));
  if (node["formula"].is_absent()) node["formula"].fail("is required");
  return {.source = node.file(),
          .key = key,
          .name = node["name"].text(),
          .about = node["about"].optional_text(),
          .caveat = node["caveat"].optional_text(),
          .unit = *unit,
          .kind = read_kind(node["kind"]),
          .formula = read_by_family(node["formula"]),
          .peak = read_by_family(node["peak"]),
          .ceiling = read_by_family(node["ceiling"]),
          .wording = read_wording(node["wording"])};
}

void read_metrics(const Node& node, Definitions& definitions) {
  node.each_field([&](const Node& metric) { definitions.metrics.push_back(read_metric(metric)); });
}

FamilyFilter read_filter(const Node& node) {
  return {node["only"].texts(), node["except"].texts()};
}

RowDefinition read_row(const Node& node) {
  if (node.is_text()) return {.metric = node.text()};
  node.allow({"metric", "name", "peak", "only", "except"});
  return {node["metric"].text(), node["name"].optional_text(), node["peak"].optional_text(),
          read_filter(node)};
}

TableDefinition read_table(const Node& node) {
  node.allow({"id", "title", "per_channel", "only", "except", "rows"});
  return {node["id"].integer(), node["title"].text(), node["per_channel"].flag(), read_filter(node),
          node["rows"].list(read_row)};
}

PanelDefinition read_panel(const Node& node) {
  node.allow({"id", "alias", "title", "units", "tables"});
  return {.source = node.file(),
          .id = node["id"].integer(),
          .alias = node["alias"].optional_text(),
          .title = node["title"].text(),
          .units = node["units"].texts(),
          .tables = node["tables"].list(read_table)};
}

DeadCounterSign read_dead_sign(const Node& node) {
  using Scope = DeadCounterSign::Scope;
  node.allow({"counters", "in", "despite", "only", "except", "advice"});
  const std::string in = node["in"].optional_text();
  if (!in.empty() && in != "every" && in != "any") node["in"].fail("must be every or any");
  const Scope whole = in == "any" ? Scope::kAny : Scope::kEvery;
  return {.counters = node["counters"].texts(),
          .scope = in.empty() ? Scope::kEach : whole,
          .despite = node["despite"].optional_text(),
          .families = read_filter(node),
          .advice = node["advice"].optional_text()};
}

CounterDefinitions read_counters(const Node& node) {
  node.allow({"renamed", "never_zero", "dead_if_zero", "collectives"});
  CounterDefinitions counters{.never_zero = node["never_zero"].texts(),
                              .dead_if_zero = node["dead_if_zero"].list(read_dead_sign),
                              .collectives = node["collectives"].texts()};
  node["renamed"].each_field(
      [&](const Node& prefix) { counters.renamed[to_upper(prefix.name())] = prefix.text(); });
  for (const std::string& name : counters.never_zero) counters.dead_if_zero.push_back({{name}});
  return counters;
}

void read_set(const Node& node, Definitions& definitions) {
  node.allow({"title", "metrics"});
  definitions.sets[node.name()] = node["metrics"].texts();
  if (!node["title"].is_absent()) definitions.set_titles[node.name()] = node["title"].text();
}

RoofDefinition read_roof(const Node& node) {
  node.allow({"name", "aliases", "amount", "rate", "roof", "peak", "utilization", "half_counted_on",
              "peak_out_of_reach"});
  return {.name = node["name"].text(),
          .aliases = node["aliases"].texts(),
          .amount = node["amount"].text(),
          .rate = node["rate"].text(),
          .roof = node["roof"].text(),
          .peak = node["peak"].optional_text(),
          .utilization = node["utilization"].optional_text(),
          .half_counted_on = node["half_counted_on"].texts(),
          .peak_out_of_reach = node["peak_out_of_reach"].flag()};
}

UnitDefinition read_unit(const Node& node) {
  node.allow({"name", "label", "metric", "load", "floor", "detail"});
  return {node["name"].text(), node["label"].text(), node["metric"].text(),
          node["load"].text(), node["floor"].text(), node["detail"].optional_text()};
}

RuleDefinition read_rule(const Node& node) {
  node.allow({"name", "limit", "under", "when", "title", "summary", "evidence", "remedy", "saves",
              "relieves", "keeps", "check"});
  const bool is_verdict = !node["limit"].is_absent();
  node[is_verdict ? "title" : "remedy"].text();
  return {.source = node.file(),
          .name = node["name"].text(),
          .limit = node["limit"].optional_text(),
          .under = node["under"].texts(),
          .when = node["when"].text(),
          .title = node["title"].optional_text(),
          .summary = node["summary"].optional_text(),
          .evidence = node["evidence"].optional_text(),
          .remedy = node["remedy"].optional_text(),
          .saves = node["saves"].optional_text(),
          .relieves = node["relieves"].texts(),
          .keeps = node["keeps"].optional_text(),
          .check = node["check"].optional_text()};
}

/// A field of the other kind of rule would have no effect.
RuleDefinition read_kernel_rule(const Node& node) {
  RuleDefinition rule = read_rule(node);
  const auto refuse = [&](std::initializer_list<std::string_view> fields, std::string_view why) {
    for (const std::string_view field : fields) {
      if (!node[field].is_absent()) node[field].fail(why);
    }
  };
  if (rule.limit.empty()) {
    refuse({"title", "summary"}, "is only for a verdict, which is a rule with a limit");
  } else {
    refuse({"remedy", "check", "saves", "relieves", "keeps"},
           "is only for a finding, which is a rule without a limit");
  }
  if (rule.saves.empty() && rule.relieves.empty()) refuse({"keeps"}, "needs saves or relieves");
  return rule;
}

DoubtDefinition read_doubt(const Node& node) {
  node.allow({"under", "when", "confidence", "because"});
  const std::string confidence = node["confidence"].text();
  if (confidence != "medium" && confidence != "low") {
    node["confidence"].fail("must be medium or low");
  }
  return {node["under"].texts(), node["when"].text(), confidence, node["because"].text()};
}

template <class T>
void append(std::vector<T>& to, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(to));
}

void read_rules(const Node& file, RuleDefinitions& rules) {
  file["terms"].each_field([&](const Node& term) {
    if (!rules.terms.emplace(term.name(), term.text()).second) term.fail("exists already");
  });
  file["facts"].each_field([&](const Node& f) { rules.facts.emplace_back(f.name(), f.text()); });
  append(rules.units, file["units"].list(read_unit));
  append(rules.essentials, file["essentials"].texts());
  append(rules.rules, file["rules"].list(read_kernel_rule));
  append(rules.doubts, file["doubts"].list(read_doubt));
}

TimelineDefinitions read_timeline(const Node& file) {
  file.allow({"thresholds", "calls", "rules"});
  TimelineDefinitions timeline{.rules = file["rules"].list(read_rule)};
  file["thresholds"].each_field([&](const Node& threshold) {
    timeline.thresholds[threshold.name()] = static_cast<double>(threshold.integer());
  });
  file["calls"].each_field(
      [&](const Node& kind) { timeline.calls.emplace_back(kind.name(), kind.texts()); });
  return timeline;
}

OptiqNames read_optiq(const Node& file) {
  file.allow({"memory_chart", "ceilings", "roofline"});
  const auto read_keys = [&](const char* part) {
    OptiqNames::Keys keys;
    file[part].each_field([&](const Node& key) { keys[key.name()] = key.text(); });
    return keys;
  };
  return {read_keys("memory_chart"), read_keys("ceilings"), read_keys("roofline")};
}

}  // namespace

Definitions load_builtin_definitions() {
  Definitions definitions;
  for (const auto& [name, json] : builtin_data()) {
    const Node::Json content = parse_data(json);
    const Node file(content, name);
    if (name.starts_with("devices/")) {
      definitions.families.push_back(read_family(file));
    } else if (name.starts_with("metrics/")) {
      read_metrics(file, definitions);
    } else if (name.starts_with("panels/")) {
      definitions.panels.push_back(read_panel(file));
    } else if (name.starts_with("rules/")) {
      file.allow({"terms", "facts", "units", "essentials", "rules", "doubts"});
      read_rules(file, definitions.rules);
    } else if (name == "roofline.yaml") {
      definitions.roofline = {file["levels"].list(read_roof), file["work"].list(read_roof)};
    } else if (name == "timeline.yaml") {
      definitions.timeline = read_timeline(file);
    } else if (name == "optiq.yaml") {
      definitions.optiq = read_optiq(file);
    } else if (name == "stall_reasons.yaml") {
      file.each_field([&](const Node& r) { definitions.stall_reasons[r.name()] = r.text(); });
    } else if (name == "sets.yaml") {
      file.each_field([&](const Node& set) { read_set(set, definitions); });
    } else if (name == "counters.yaml") {
      definitions.counters = read_counters(file);
    } else {
      file.fail("is not a known kind of data");
    }
  }
  return definitions;
}

void load_user_definitions(const fs::path& path, Definitions& definitions) {
  for (const std::string& document : yaml_documents_as_json(path)) {
    const Node::Json content = parse_data(document);
    const Node file(content, path.native());
    file.allow({"metrics", "panels", "terms", "rules"});
    read_metrics(file["metrics"], definitions);
    append(definitions.panels, file["panels"].list(read_panel));
    read_rules(file, definitions.rules);
  }
}

}  // namespace ridge
