#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/units.h"
#include "model/device.h"

namespace ridge {

// The files of data/ as they are written, for all chips at once. docs/catalog.md has their format.

struct Model {
  std::string name;
  std::vector<std::string> aliases;
  std::vector<int64_t> chip_ids;
  Facts facts;
};

/// Hardware that counts only so many events at once.
struct SlotPool {
  /// The first words of the names of its events: "SQ", "SQC".
  std::vector<std::string> blocks;
  int64_t slots = 0;
};

struct Family {
  std::string name;
  std::string extends;
  std::vector<std::string> architectures;
  std::string pattern;
  Facts facts;
  /// Facts that are words. Titles name them in braces.
  std::map<std::string, std::string> words;
  /// AMD's terms, in which all descriptions are written, and this vendor's for them.
  std::vector<std::pair<std::string, std::string>> vocabulary;
  std::vector<Model> models;
  std::vector<SlotPool> counter_slots;
  /// The numbers of events that some releases of the vendor's tools do not name.
  std::map<std::string, int64_t> extra_events;
};

/// Text by family. The empty name stands for every family.
using ByFamily = std::vector<std::pair<std::string, std::string>>;

enum class MetricKind { kPlain, kCount, kLaunch };

/// What one family says of a metric instead. The absent parts stay as they are.
struct Wording {
  std::optional<std::string> name;
  std::optional<std::string> about;
  std::optional<std::string> caveat;
};

struct MetricDefinition {
  /// For messages: the file that holds it.
  std::string source;
  std::string key;
  std::string name;
  std::string about;
  std::string caveat;
  Unit unit;
  MetricKind kind = MetricKind::kPlain;
  ByFamily formula;
  ByFamily peak;
  ByFamily ceiling;
  /// By family.
  std::map<std::string, Wording> wording;
};

struct FamilyFilter {
  std::vector<std::string> only;
  std::vector<std::string> except;
};

struct RowDefinition {
  std::string metric;
  std::string name;
  /// The key of a metric to set it against, instead of its own peak.
  std::string peak;
  FamilyFilter families;
};

struct TableDefinition {
  int64_t id = 0;
  std::string title;
  bool per_channel = false;
  FamilyFilter families;
  std::vector<RowDefinition> rows;
};

struct PanelDefinition {
  std::string source;
  int64_t id = 0;
  std::string alias;
  std::string title;
  std::vector<std::string> units;
  std::vector<TableDefinition> tables;
};

/// Counters that did not count if all of them are 0.
struct DeadCounterSign {
  enum class Scope {
    /// In each dispatch in which they are.
    kEach,
    /// In the whole recording, if they are in every dispatch, or in any.
    kEvery,
    kAny,
  };

  std::vector<std::string> counters;
  Scope scope = Scope::kEach;
  /// Unless empty, a counter that must be above 0 in that dispatch.
  std::string despite;
  FamilyFilter families;
  /// The known cause and its cure, or empty.
  std::string advice;
};

struct CounterDefinitions {
  /// From the prefix in a recording to the prefix in formulas.
  std::map<std::string, std::string> renamed;
  std::vector<std::string> never_zero;
  /// With one for each of never_zero.
  std::vector<DeadCounterSign> dead_if_zero;
  /// Parts of the names of kernels that are timed, and counted only on request.
  std::vector<std::string> collectives;
};

/// A memory level or a kind of arithmetic. All but its names are metric keys.
struct RoofDefinition {
  std::string name;
  std::vector<std::string> aliases;
  std::string amount;
  std::string rate;
  std::string roof;
  std::string peak;
  /// The busy share of the unit that does the work, or empty.
  std::string utilization;
  /// The families whose counters may see only half of the work.
  std::vector<std::string> half_counted_on;
  /// No benchmark comes near the peak.
  bool peak_out_of_reach = false;
};

struct RooflineDefinitions {
  std::vector<RoofDefinition> levels;
  std::vector<RoofDefinition> work;
};

// docs/verdicts.md describes the fields of these three.

struct UnitDefinition {
  std::string name;
  std::string label;
  std::string metric;
  std::string load;
  std::string floor;
  std::string detail;
};

struct RuleDefinition {
  std::string source;
  std::string name;
  std::string limit;
  std::vector<std::string> under;
  std::string when;
  std::string title;
  std::string summary;
  std::string evidence;
  std::string remedy;
  std::string saves;
  std::vector<std::string> relieves;
  std::string keeps;
  std::string check;
};

struct DoubtDefinition {
  std::vector<std::string> under;
  std::string when;
  std::string confidence;
  std::string because;
};

struct RuleDefinitions {
  std::map<std::string, std::string, std::less<>> terms;
  /// By label.
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<UnitDefinition> units;
  /// Metrics, beside those of the units, without which there may be no verdict.
  std::vector<std::string> essentials;
  std::vector<RuleDefinition> rules;
  std::vector<DoubtDefinition> doubts;
};

/// docs/timelines.md describes these.
struct TimelineDefinitions {
  Facts thresholds;
  /// Each kind of host call, with globs of its functions' names.
  std::vector<std::pair<std::string, std::vector<std::string>>> calls;
  std::vector<RuleDefinition> rules;
};

/// Metric keys, by the names under which ROCm Optiq looks for them.
struct OptiqNames {
  using Keys = std::map<std::string, std::string>;

  Keys memory_chart;
  Keys ceilings;
  Keys roofline;
};

struct Definitions {
  std::vector<Family> families;
  std::vector<MetricDefinition> metrics;
  std::vector<PanelDefinition> panels;
  CounterDefinitions counters;
  /// Named lists of metric keys.
  std::map<std::string, std::vector<std::string>> sets;
  /// What each of the sets that `profile --set` offers is for.
  std::map<std::string, std::string> set_titles;
  RooflineDefinitions roofline;
  RuleDefinitions rules;
  TimelineDefinitions timeline;
  OptiqNames optiq;
  /// What each reason for a stall in PC samples means.
  std::map<std::string, std::string> stall_reasons;
};

}  // namespace ridge
