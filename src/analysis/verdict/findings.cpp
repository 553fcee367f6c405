#include "analysis/verdict/findings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/verdict/expected_gain.h"
#include "base/error.h"
#include "base/ranges.h"
#include "model/library_kernel.h"

namespace ridge::analysis {
namespace {

/// A step that is expected to gain less is not worth a user's time.
constexpr double kLeastGain = 1.05;

/// Besides the units' work, a step can lessen this.
constexpr std::string_view kWaiting = "waiting";

/// A bound far above anything that can be expected says nothing.
double telling_bound(double bound, double expected) {
  constexpr double kAlwaysTelling = 20;
  return bound <= std::fmax(kAlwaysTelling, 2 * expected) ? bound : kAbsent;
}

/// This is Amdahl's law.
double run_speedup(double kernel_speedup, double percent_of_time) {
  return 1 / (1 - percent_of_time / 100 * (1 - 1 / kernel_speedup));
}

bool is_triton(const KernelSource& source) {
  return std::ranges::any_of(source.lines, [](const ListedLine& line) {
    return line.source.file.ends_with(".py") && line.text.find("tl.") != std::string::npos;
  });
}

}  // namespace

bool holds(const Program& condition, const RuleValues& values) {
  return std::islessgreater(condition.evaluate(values), 0.0);
}

bool lies_under(const std::vector<std::string>& parents, const Fired& fired) {
  return parents.empty() ||
         std::ranges::any_of(parents, [&](const std::string& one) { return fired.contains(one); });
}

FindingRules::FindingRules(const CheckedDevice& device, Quantities& quantities,
                           RuleFormulas& formulas)
    : libraries_(device.chip.definitions().rules.libraries),
      sums_(device, quantities),
      sum_slots_(mapped(device.chip.definitions().rules.sums,
                        [&](const SumDefinition& sum) { return formulas.declare(sum.name); })),
      launch_share_(formulas.formula("launch.share")),
      can_estimate_(formulas.formula("gain.known")) {}

void FindingRules::add_unit(const UnitDefinition& unit, size_t slot, RuleFormulas& formulas) {
  units_.push_back({unit.name, slot, formulas.formula(unit.floor)});
}

void FindingRules::add_rule(const RuleDefinition& definition, RuleFormulas& formulas) {
  const auto check_unit = [&](std::string_view name) {
    if (!contains(units_, name, &Unit::name)) throw InputError("there is no unit {}", name);
  };
  std::ranges::for_each(definition.relieves, check_unit);
  Rule rule{.definition = &definition,
            .when = formulas.formula(definition.when),
            .evidence = formulas.text(definition.evidence),
            .remedy = formulas.text(definition.remedy),
            .in_triton = formulas.text(definition.in_triton),
            .check = formulas.text(definition.check)};
  if (!definition.saves.empty()) rule.saves = formulas.formula(definition.saves);
  if (!definition.keeps.empty()) rule.keeps = formulas.formula(definition.keeps);
  for (const auto& [name, fraction] : definition.leaves) {
    if (name != kWaiting) check_unit(name);
    rule.leaves.emplace_back(name, formulas.formula(fraction));
  }
  for (const std::string& sum : definition.where) rule.where.push_back(sums_.named(sum));
  rules_.push_back(std::move(rule));
}

/// A change saves at most the waste that it removes, and the kernel still needs the time of all
/// work that stays the same. Unknown work needs none, which only loosens the bound.
double FindingRules::bound(const Rule& rule, const RuleValues& values) const {
  const std::vector<std::string>& relieved = rule.definition->relieves;
  if (!rule.saves && relieved.empty()) return kAbsent;
  double percent_left = rule.saves ? std::fmax(100 - rule.saves->evaluate(values), 0) : 0;
  if (rule.keeps) percent_left = std::fmax(percent_left, rule.keeps->evaluate(values));
  for (const Unit& unit : units_) {
    if (contains(relieved, unit.name)) continue;
    percent_left = std::fmax(percent_left, unit.floor.evaluate(values));
  }
  return percent_left > 0 ? std::max(1.0, 100 / percent_left) : kAbsent;
}

double FindingRules::estimate(const Rule& rule, const RuleValues& values, double at_most) const {
  if (rule.leaves.empty() || !holds(can_estimate_, values)) return kAbsent;
  const auto left_of = [&](std::string_view name) {
    const auto found = std::ranges::find(rule.leaves, name, [](auto& one) { return one.first; });
    return found == rule.leaves.end() ? 1 : std::max(found->second.evaluate(values), 0.0);
  };
  std::vector<Demand> loads;
  for (const Unit& unit : units_) {
    if (values[unit.load_slot] > 0) loads.push_back({values[unit.load_slot], left_of(unit.name)});
  }
  const double speedup =
      expected_speedup(loads, left_of(kWaiting), std::fmax(launch_share_.evaluate(values), 0));
  return std::isfinite(speedup) ? std::fmin(speedup, at_most) : kAbsent;
}

std::vector<Finding> FindingRules::find(const KernelReport& kernel, const KernelSource* source,
                                        RuleValues values, Fired& fired) const {
  const auto amounts = source == nullptr ? InstructionSums::Amounts() : sums_.amounts_in(*source);
  for (size_t i = 0; i < amounts.size(); ++i) {
    if (source->basis == SourceBasis::kStatic || amounts[i].empty()) continue;
    values[sum_slots_[i]] = std::reduce(amounts[i].begin(), amounts[i].end());
  }
  const Audience user =
      is_of_library(libraries_, kernel.name) ? Audience::kCallers : Audience::kAuthors;
  std::vector<Finding> diagnosed;
  std::vector<Finding> general;
  for (const Rule& rule : rules_) {
    const RuleDefinition& definition = *rule.definition;
    if ((definition.audience != Audience::kAll && definition.audience != user) ||
        !lies_under(definition.under, fired) || !holds(rule.when, values)) {
      continue;
    }
    fired.insert(definition.name);
    const double at_most = bound(rule, values);
    const double expected = estimate(rule, values, at_most);
    if (expected < kLeastGain) continue;
    const bool in_triton = source != nullptr && !definition.in_triton.empty() && is_triton(*source);
    const double most = telling_bound(at_most, expected);
    (definition.is_general ? general : diagnosed)
        .push_back({definition.name, rule.evidence.fill(values),
                    (in_triton ? rule.in_triton : rule.remedy).fill(values), expected,
                    run_speedup(expected, kernel.percent_of_time), most,
                    run_speedup(most, kernel.percent_of_time), rule.check.fill(values),
                    source == nullptr ? std::vector<Place>()
                                      : sums_.places(rule.where, *source, amounts)});
  }
  std::vector<Finding>& steps = diagnosed.empty() ? general : diagnosed;
  std::ranges::stable_sort(steps, std::greater(),
                           [](const Finding& one) { return std::fmax(one.expected_speedup, 0); });
  return std::move(steps);
}

}  // namespace ridge::analysis
