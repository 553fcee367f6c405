#include "cli/commands/completion.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/ranges.h"
#include "catalog/catalog.h"
#include "cli/flags/metric_flags.h"

namespace ridge::cli {
namespace {

/// Each word with its meaning.
using Candidates = std::map<std::string, std::string>;

Candidates metric_keys(const Catalog& catalog) {
  Candidates keys;
  for (const MetricDefinition& metric : catalog.definitions().metrics) {
    keys.emplace(metric.key, metric.name.front().second);
  }
  return keys;
}

Candidates roof_names(const std::vector<RoofDefinition>& roofs) {
  Candidates names;
  for (const RoofDefinition& roof : roofs) names.emplace(roof.aliases.front(), "");
  return names;
}

/// The name of a value says which of the catalog's words it takes.
Candidates catalog_words(std::string_view value, bool begun) {
  const Catalog catalog;
  const Definitions& definitions = catalog.definitions();
  if (value == "METRIC") return metric_keys(catalog);
  if (value == "SET") return offered_sets(catalog);
  if (value == "TYPE") return roof_names(definitions.roofline.work);
  if (value == "LEVEL") return roof_names(definitions.roofline.levels);
  Candidates words;
  if (value == "ARCH" || value == "[ARCH]") {
    for (const std::string& arch : catalog.listed_architectures()) words.emplace(arch, "");
  } else if (value == "BLOCK") {
    // Hundreds of keys would bury the blocks.
    if (begun) words = metric_keys(catalog);
    // The chip is not known yet, so the first title that is written stands for all.
    for (const PanelDefinition& panel : definitions.panels) {
      words.emplace(panel.alias, panel.title.front().second);
    }
  }
  return words;
}

/// Follows a command line word by word, to know what may come next.
class LineReader {
 public:
  explicit LineReader(const CommandOutline& program) : command_(&program) {}

  void read(std::string_view word) {
    const auto below = std::ranges::find(command_->commands, word, &CommandOutline::name);
    if (word.starts_with('-')) {
      open_ = find_flag(word);
    } else if (open_ != nullptr) {
      if (!open_->takes_several) open_ = nullptr;
    } else if (below != command_->commands.end()) {
      command_ = &*below;
    } else {
      ++arguments_;
    }
  }

  Candidates flags() const {
    Candidates all;
    for (const OptionOutline* option : options()) {
      for (const std::string& flag : option->flags) all.emplace(flag, option->description);
    }
    return all;
  }

  Candidates words(bool begun) const {
    Candidates all;
    if (const OptionOutline* option = open_ != nullptr ? open_ : next_argument()) {
      for (const std::string& choice : option->choices) all.emplace(choice, "");
      return all.empty() ? catalog_words(option->value, begun) : all;
    }
    for (const CommandOutline& below : command_->commands) {
      all.emplace(below.name, below.description);
    }
    return all.empty() ? flags() : all;
  }

 private:
  std::vector<const OptionOutline*> options() const {
    std::vector<const OptionOutline*> all;
    for (const OptionGroup& group : command_->groups) {
      for (const OptionOutline& option : group.options) all.push_back(&option);
    }
    return all;
  }

  /// Null unless it takes a value.
  const OptionOutline* find_flag(std::string_view flag) const {
    for (const OptionOutline* option : options()) {
      if (contains(option->flags, flag) && !option->value.empty()) return option;
    }
    return nullptr;
  }

  const OptionOutline* next_argument() const {
    size_t place = 0;
    for (const OptionOutline* option : options()) {
      if (!option->flags.empty()) continue;
      if (place++ == arguments_ || option->takes_several) return option;
    }
    return nullptr;
  }

  const CommandOutline* command_;
  /// The flag whose value the next word would be.
  const OptionOutline* open_ = nullptr;
  size_t arguments_ = 0;
};

}  // namespace

std::string completions(const CommandOutline& program, std::span<const std::string> words) {
  if (words.empty()) return "";
  LineReader line(program);
  for (const std::string& word : words.first(words.size() - 1)) {
    if (word == "--") return "";
    line.read(word);
  }
  // In "--flag=value" and "one,two", only the last part is completed.
  const std::string_view last = words.back();
  if (last.starts_with('-')) line.read(last.substr(0, last.find('=')));
  const std::string_view kept = last.substr(0, last.find_last_of("=,") + 1);
  const std::string_view begun = last.substr(kept.size());

  std::string text;
  for (const auto& [word, meaning] :
       begun.starts_with('-') ? line.flags() : line.words(!begun.empty())) {
    if (word.starts_with(begun)) text += fmt::format("{}{}\t{}\n", kept, word, meaning);
  }
  return text;
}

}  // namespace ridge::cli
