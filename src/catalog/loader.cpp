#include "catalog/loader.h"

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "catalog/builtin_data.h"
#include "catalog/yaml.h"

namespace ridge {
namespace {

using Json = nlohmann::ordered_json;

/// A place in a YAML file, which can say where it is when its content is wrong.
class Node {
 public:
  Node(const Json& json, std::string_view name, const Node* parent = nullptr)
      : json_(json), name_(name), parent_(parent) {}

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError("{}: {}", place(), problem);
  }

  std::string name() const { return std::string(name_); }
  std::string file() const { return parent_ == nullptr ? name() : parent_->file(); }
  bool is_text() const { return json_.is_string(); }
  bool is_absent() const { return json_.is_null(); }

  /// Refuses other fields, because a misspelt one would otherwise be ignored.
  void allow(std::initializer_list<std::string_view> fields) const {
    each_field([&](const Node& field) {
      if (std::ranges::find(fields, field.name_) == fields.end()) field.fail("unknown field");
    });
  }

  Node operator[](std::string_view field) const {
    static const Json kNothing;
    const auto found = json_.find(field);
    return {found == json_.end() ? kNothing : *found, field, this};
  }

  std::string text() const {
    if (!is_text()) fail(is_absent() ? "is required" : "must be text");
    return std::string(trim(json_.get_ref<const std::string&>()));
  }

  std::string optional_text() const { return is_absent() ? "" : text(); }

  int64_t integer() const {
    const std::string digits = text();
    const auto value =
        digits.starts_with("0x") ? to_integer(digits.substr(2), 16) : to_integer(digits);
    if (!value) fail("must be a whole number");
    return *value;
  }

  bool flag() const {
    const std::string word = optional_text();
    if (!word.empty() && word != "true" && word != "false") fail("must be true or false");
    return word == "true";
  }

  void each_field(const std::function<void(const Node&)>& visit) const {
    if (is_absent()) return;
    if (!json_.is_object()) fail("must be a map");
    for (auto field = json_.begin(); field != json_.end(); ++field) {
      visit(Node(*field, field.key(), this));
    }
  }

  template <class Read>
  auto list(Read read) const {
    if (!is_absent() && !json_.is_array()) fail("must be a list");
    std::vector<std::invoke_result_t<Read, const Node&>> items;
    for (const Json& item : json_) {
      const std::string position = std::to_string(items.size() + 1);
      items.push_back(std::invoke(read, Node(item, position, this)));
    }
    return items;
  }

  std::vector<std::string> texts() const { return list(&Node::text); }

 private:
  std::string place() const {
    return parent_ == nullptr ? name() : parent_->place() + " > " + name();
  }

  const Json& json_;
  std::string_view name_;
  const Node* parent_;
};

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

Family read_family(const Node& node) {
  node.allow({"name", "extends", "architectures", "pattern", "facts", "models"});
  Family family{.name = node["name"].text(),
                .extends = node["extends"].optional_text(),
                .architectures = node["architectures"].texts(),
                .pattern = node["pattern"].optional_text(),
                .models = node["models"].list(read_model)};
  node["facts"].each_field([&](const Node& fact) {
    if (const auto number = to_double(fact.text())) {
      family.facts[fact.name()] = *number;
    } else {
      family.words[fact.name()] = fact.text();
    }
  });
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

MetricDefinition read_metric(const Node& node) {
  node.allow({"name", "about", "caveat", "unit", "kind", "formula", "peak", "ceiling"});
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
          .ceiling = read_by_family(node["ceiling"])};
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

CounterDefinitions read_counters(const Node& node) {
  node.allow({"renamed", "never_zero"});
  CounterDefinitions counters{.never_zero = node["never_zero"].texts()};
  node["renamed"].each_field(
      [&](const Node& prefix) { counters.renamed[prefix.name()] = prefix.text(); });
  return counters;
}

}  // namespace

Definitions load_builtin_definitions() {
  const Json files = Json::parse(kBuiltinData);
  Definitions definitions;
  for (const auto& [name, content] : files.items()) {
    const Node file(content, name);
    if (name.starts_with("devices/")) {
      definitions.families.push_back(read_family(file));
    } else if (name.starts_with("metrics/")) {
      read_metrics(file, definitions);
    } else if (name.starts_with("panels/")) {
      definitions.panels.push_back(read_panel(file));
    } else if (name == "counters.yaml") {
      definitions.counters = read_counters(file);
    } else {
      file.fail("is not a known kind of data");
    }
  }
  return definitions;
}

void load_user_definitions(const fs::path& path, Definitions& definitions) {
  const Json content = read_yaml(path);
  const Node file(content, path.native());
  file.allow({"metrics", "panels"});
  read_metrics(file["metrics"], definitions);
  std::ranges::move(file["panels"].list(read_panel), std::back_inserter(definitions.panels));
}

}  // namespace ridge
