#include "analysis/timeline/classification.h"

#include <cmath>
#include <map>

#include "analysis/timeline/gap_cause.h"
#include "analysis/verdict/rule_formulas.h"
#include "base/ranges.h"
#include "base/statistics.h"

namespace ridge::analysis {
namespace {

double ratio(int64_t amount, auto count) {
  return count > 0 ? static_cast<double>(amount) / static_cast<double>(count) : kAbsent;
}

/// An empty one if no gap has this cause.
CauseReport find_cause(const SteadySpan& steady, std::string_view name) {
  const auto found = std::ranges::find(steady.causes, name, &CauseReport::name);
  return found == steady.causes.end() ? CauseReport() : *found;
}

/// All that rules can name.
std::map<std::string, double> terms_of(const GpuTimeline& gpu) {
  const SteadySpan& steady = gpu.steady;
  std::map<std::string, double> terms = {
      {"active.span", gpu.span_ns},
      {"active.kernels", percent_of(gpu.kernel_ns, gpu.span_ns)},
      {"active.copies", percent_of(gpu.copy_ns - gpu.copy_overlap_ns, gpu.span_ns)},
      {"steady.span", steady.span_ns},
      {"steady.kernels", steady.kernel_percent},
      {"steady.launches", steady.dispatches},
      {"steady.repeats", steady.repeats},
      {"steady.mean_kernel", ratio(steady.kernel_ns, steady.dispatches)},
      {"causes.largest", steady.causes.empty() ? kAbsent : steady.causes.front().percent}};
  std::vector<std::string> causes = names_of<Cause>();
  causes.emplace_back(kCollectivesCause);
  for (const std::string& name : causes) {
    const CauseReport cause = find_cause(steady, name);
    terms[name + ".share"] = cause.percent;
    terms[name + ".gaps"] = static_cast<double>(cause.gaps);
    terms[name + ".mean"] = ratio(cause.total_ns, cause.gaps);
  }
  return terms;
}

}  // namespace

TimelineVerdict classify(const GpuTimeline& gpu, double recorded_percent,
                         const CheckedDevice& device) {
  Quantities no_metrics(device.chip);
  RuleFormulas formulas(device, no_metrics);
  formulas.declare("trace.recorded");
  RuleValues values = {recorded_percent};
  for (const auto& [name, value] : terms_of(gpu)) {
    formulas.declare(name);
    values.push_back(value);
  }
  const auto holds = [&](const RuleDefinition& rule) {
    return std::islessgreater(formulas.formula(rule.when).evaluate(values), 0.0);
  };
  const auto fill = [&](const ByFamily& text) { return formulas.text(text).fill(values); };

  const std::vector<RuleDefinition>& rules = device.chip.definitions().timeline.rules;
  const RuleDefinition& root = *std::ranges::find_if(
      rules, [&](const RuleDefinition& rule) { return !rule.limit.empty() && holds(rule); });
  TimelineVerdict verdict{enum_named<TimelineLimit>(root.limit).value(), fill(root.title),
                          fill(root.evidence)};
  if (!root.saves.empty()) {
    const double percent_left = 100 - formulas.formula(root.saves).evaluate(values);
    if (percent_left > 0) verdict.max_speedup = 100 / percent_left;
  }
  for (const RuleDefinition& rule : rules) {
    if (!contains(rule.under, root.name) || !holds(rule)) continue;
    verdict.findings.push_back({rule.name, fill(rule.evidence), fill(rule.remedy),
                                find_cause(gpu.steady, rule.name).call});
  }
  std::ranges::stable_sort(verdict.findings, std::greater(), [&](const TimelineFinding& finding) {
    return find_cause(gpu.steady, finding.rule).total_ns;
  });
  return verdict;
}

}  // namespace ridge::analysis
