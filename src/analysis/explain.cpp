#include "analysis/explain.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/quantities.h"
#include "base/ranges.h"

namespace ridge {
namespace {

using Formulas = decltype(Explanation::Definition::formulas);

void add_formulas(const Chip& chip, const std::string& name, const Formula& formula,
                  Formulas& formulas) {
  if (contains(formulas, name, &Formulas::value_type::first)) return;
  formulas.emplace_back(name, formula.text);
  formula.expression.walk([&](const Expression& part) {
    if (part.op != Op::kMetric) return;
    const Metric& named = chip.metric(part.name);
    if (named.formula) add_formulas(chip, part.name, *named.formula, formulas);
  });
}

}  // namespace

std::vector<std::string> ids_of(const Chip& chip, const Metric& metric) {
  std::vector<std::string> ids;
  chip.for_each_row([&](const Row& row) {
    if (row.metric == &metric) ids.push_back(row.id);
  });
  return ids;
}

const Metric* find_named_metric(const Chip& chip, std::string_view name) {
  const std::string wanted = to_lower(name);
  const Metric* found = chip.find_metric(wanted);
  chip.for_each_row([&](const Row& row) {
    if (found == nullptr && (row.id == wanted || to_lower(row.name) == wanted)) found = row.metric;
  });
  return found;
}

Explanation explain_metric(std::string_view key, std::span<const Chip* const> chips) {
  Explanation explanation;
  for (const Chip* chip : chips) {
    const Metric& metric = chip->metric(key);
    const bool supported = metric.supported && metric.formula;
    if (explanation.definitions.empty()) explanation.quantity = describe(metric);
    if (!supported) continue;

    Formulas formulas;
    add_formulas(*chip, metric.key(), *metric.formula, formulas);
    if (metric.peak) add_formulas(*chip, "its peak", *metric.peak, formulas);
    auto& definitions = explanation.definitions;
    auto same = std::ranges::find(definitions, formulas, &Explanation::Definition::formulas);
    if (same == definitions.end()) {
      std::set<std::string> counters;
      chip->add_counters(metric.formula->expression, Chip::Alternatives::kPreferred, counters);
      same = definitions.insert(same, {{}, formulas, {counters.begin(), counters.end()}});
    }
    same->architectures.push_back(chip->arch());
    if (const auto ids = ids_of(*chip, metric); !ids.empty()) {
      same->ids.push_back(fmt::format("{} on {}", join(ids, ", "), chip->arch()));
    }
  }
  return explanation;
}

void add_evaluations(const WorkloadReport& workload, Explanation& explanation) {
  for (const ReportRow* row : workload.rows()) {
    const QuantityInfo& quantity = workload.quantities[row->quantity];
    for (const KernelReport& kernel : workload.kernels) {
      if (!kernel.is_measured()) break;
      std::string label = kernel.label();
      if (quantity.channel) label += fmt::format(", channel {}", *quantity.channel);
      std::vector<InputValue> inputs = kernel.inputs[row->quantity];
      for (const auto& [fact, value] : quantity.facts) {
        inputs.push_back({'$' + fact, value, "the device"});
      }
      explanation.evaluations.push_back(
          {label, kernel.dispatches, kernel.measurements[row->quantity], inputs, quantity.lacks});
    }
  }
}

}  // namespace ridge
