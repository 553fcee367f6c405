#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "catalog/definitions.h"
#include "formula/expression.h"
#include "model/vocabulary.h"

namespace ridge {

struct Formula {
  std::string_view text;
  Expression expression;
};

/// A metric as one chip has it.
struct Metric {
  const MetricDefinition* definition = nullptr;
  std::string name;
  std::string unit;
  std::string about;
  std::string caveat;
  std::optional<Formula> formula;
  std::optional<Formula> peak;
  std::optional<Formula> ceiling;
  /// Whether it has a formula here, and so have the metrics that the formula needs.
  bool supported = false;
  /// Whether it has a value for each L2 channel rather than one.
  bool per_channel = false;

  const std::string& key() const { return definition->key; }
};

struct Row {
  /// "12.1.3". In a per-channel table it is the table's id, and each channel appends its number.
  std::string id;
  std::string name;
  const Metric* metric = nullptr;
  /// Null if it has none.
  const Formula* peak = nullptr;
};

struct Table {
  /// "12.1".
  std::string id;
  std::string title;
  const TableDefinition* definition = nullptr;
  std::vector<Row> rows;
};

struct Block {
  std::string title;
  const PanelDefinition* definition = nullptr;
  std::vector<Table> tables;
};

/// The catalog as it applies to one architecture. It refers to the definitions, which must outlive
/// it.
class Chip {
 public:
  /// `lineage` starts at the chip's own family. Throws an InputError if a definition is unsound.
  Chip(std::string arch, std::vector<const Family*> lineage, const Definitions& definitions);
  Chip(const Chip&) = delete;
  Chip& operator=(const Chip&) = delete;

  const std::string& arch() const { return arch_; }
  /// False if only a family's pattern took it in.
  bool is_listed() const;
  bool belongs_to(std::string_view family) const;
  bool passes(const FamilyFilter& filter) const;

  const Definitions& definitions() const { return definitions_; }
  const Facts& facts() const { return facts_; }
  const std::vector<Model>& models() const { return lineage_.front()->models; }
  /// Empty where the vendor's library divides counters into passes, or Ridge cannot collect them.
  const std::vector<SlotPool>& counter_slots() const;
  std::optional<int64_t> extra_event(const std::string& counter) const;
  /// Replaces each {fact} in a title by the chip's word for it.
  std::string with_words(std::string text) const;
  Vocabulary vocabulary() const { return lineage_.back()->vocabulary; }
  /// Prose in the terms of the chip's vendor.
  std::string in_own_terms(std::string_view text) const;

  const std::deque<Metric>& metrics() const { return metrics_; }
  const Metric* find_metric(std::string_view key) const;
  /// For keys that the catalog is known to hold.
  const Metric& metric(std::string_view key) const;
  const std::vector<Block>& blocks() const { return blocks_; }

  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for (const Block& block : blocks_) {
      for (const Table& table : block.tables) std::ranges::for_each(table.rows, visit);
    }
  }

  /// The one spelling that all names of a counter share.
  std::string counter_key(std::string_view name) const;
  bool is_old_spelling(std::string_view name) const;
  const std::vector<std::string>& never_zero_counters() const {
    return definitions_.counters.never_zero;
  }

  enum class Alternatives { kPreferred, kAll };

  /// Adds the counters that `expression` reads, through other metrics too, as formulas spell them.
  /// Per-channel counters end in "[]".
  void add_counters(const Expression& expression, Alternatives alternatives,
                    std::set<std::string>& counters) const;
  bool supports(const Expression& expression) const;

 private:
  std::optional<Formula> choose_formula(const MetricDefinition& metric,
                                        const ByFamily& texts) const;
  std::string title(std::string_view written) const;
  void word(Metric& metric) const;
  void add_metric(const MetricDefinition& definition);
  const Metric& metric_of_panel(const PanelDefinition& panel, const std::string& key) const;
  void add_block(const PanelDefinition& panel);

  std::string arch_;
  std::vector<const Family*> lineage_;
  const Definitions& definitions_;
  Facts facts_;
  std::deque<Metric> metrics_;
  StringMap<Metric*> metric_index_;
  std::vector<Block> blocks_;
};

}  // namespace ridge
