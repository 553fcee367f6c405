#include "analysis/program/program_analysis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

constexpr std::string_view kPeakBandwidth = "peak.memory_bandwidth";
constexpr size_t kMostUses = 200;
constexpr size_t kMostFindings = 10;
/// A change that saves less of the GPU's time is not worth a step.
constexpr double kLeastSavedPercent = 0.5;
/// What is further from its peak than this is limited by something that no model shows.
constexpr double kLeastPercentOfLimit = 25;
/// A call with hardly any work is too short to judge if it takes less than so many launches.
constexpr double kShortLaunches = 4;

template <class Key>
Key largest_key(const std::map<Key, double>& values) {
  return std::ranges::max_element(values, {}, [](const auto& one) { return one.second; })->first;
}

/// Turns the sums into figures per step, and gathers the findings on the way.
class Judge {
 public:
  Judge(const ProgramSums& sums, const CheckedDevice& device, const KernelNames& names)
      : sums_(sums),
        device_(device),
        definitions_(device.chip.definitions().program),
        names_(names),
        steps_(static_cast<double>(std::max<size_t>(sums.per_step.steps, 1))) {}

  /// These are in billions per second, and so per nanosecond.
  std::map<std::string, double, std::less<>> peaks;
  std::map<uint32_t, const Verdict*> verdict_of_entry;

  OperatorUse judge(const UseKey& key, const UseSums& sums) {
    const OperatorFamily& family = definitions_.families[largest_key(sums.ns_by_family)];
    OperatorUse use{.shapes = key.shapes,
                    .source = key.source,
                    .is_backward = key.is_backward,
                    .family = family.name,
                    .calls_per_step = sums.calls / steps_,
                    .ns_per_step = sums.ns / steps_,
                    .kernels = kernels_of(sums)};
    for (const std::string_view module : split(key.modules, '/')) {
      if (!module.empty()) use.modules.emplace_back(module);
    }
    if (sums.modelled.flops > 0) {
      auto& [flops, ns] = arithmetic_by_family_[family.name];
      flops += sums.modelled.flops;
      ns += sums.modelled.ns;
    }
    std::optional<ProgramFinding> finding = apply_model(sums.modelled, family, use);
    if (const Verdict* verdict = verdict_of(sums)) {
      use.limit = verdict->limit;
      use.is_modelled = false;
      use.percent_of_peak = kAbsent;
      finding = first_finding(*verdict, sums);
    }
    if (sums.fusion_saves_ns > 0) {
      use.recoverable_ns_per_step = sums.fusion_saves_ns / steps_;
    } else if (finding) {
      use.recoverable_ns_per_step = finding->saved_ns_per_step;
      add_finding(key, use, *std::move(finding));
    }
    return use;
  }

  ProgramReport finish() && {
    ProgramReport program{.timed_steps = sums_.per_step.steps, .uses_pytorch = sums_.uses_pytorch};
    double total = 0;
    for (const auto& [family, ns] : sums_.per_step.ns_by_family) total += ns;
    program.gpu_ns_per_step = total / steps_;
    program.attributed_percent = total > 0 ? 100 * sums_.per_step.attributed_ns / total : 0;
    for (const auto& [index, ns] : sums_.per_step.ns_by_family) {
      const OperatorFamily& family = definitions_.families[index];
      const auto [flops, modelled_ns] = arithmetic_by_family_[family.name];
      program.families.push_back({family.name, family.label, ns / steps_, 100 * ns / total,
                                  2 * modelled_ns >= ns ? flops / modelled_ns : kAbsent});
    }
    std::ranges::stable_sort(program.families, std::greater(), &FamilyReport::ns_per_step);

    for (auto& [key, merged] : findings_) program.findings.push_back(std::move(merged.finding));
    for (const auto& [subject, chains] : sums_.per_step.chains) {
      program.findings.push_back(fusion_finding(subject, chains));
    }
    std::erase_if(program.findings, [&](const ProgramFinding& finding) {
      return 100 * finding.saved_ns_per_step < kLeastSavedPercent * program.gpu_ns_per_step;
    });
    keep_largest(program.findings, kMostFindings, &ProgramFinding::saved_ns_per_step);
    return program;
  }

 private:
  /// One change mends an operator of one shape wherever it is called.
  struct MergedFinding {
    ProgramFinding finding;
    double largest_part = 0;
  };

  double peak(std::string_view key) const {
    const auto found = peaks.find(key);
    return found == peaks.end() ? kAbsent : found->second;
  }

  double peak_of(const ElementType* type) const {
    if (type == nullptr) return kAbsent;
    const auto known = std::ranges::find_if(type->peaks, [&](auto& key) { return peak(key) > 0; });
    return known == type->peaks.end() ? kAbsent : peak(*known);
  }

  std::vector<OperatorKernel> kernels_of(const UseSums& sums) const {
    std::map<size_t, double> ns_by_place;
    for (const auto& [key, ns] : sums.ns_by_kernel) {
      ns_by_place[names_.place_of(sums_.kernels[key.first]).value()] += ns;
    }
    std::vector<OperatorKernel> kernels;
    for (const auto& [place, ns] : ns_by_place) {
      kernels.push_back({names_.short_name(place), place, ns / steps_});
    }
    std::ranges::stable_sort(kernels, std::greater(), &OperatorKernel::ns_per_step);
    return kernels;
  }

  /// A tuned kernel is given the sum of its times for launch, arithmetic and memory, as if they did
  /// not overlap. That errs towards promising too little.
  std::optional<ProgramFinding> apply_model(const UseSums::Modelled& work,
                                            const OperatorFamily& family, OperatorUse& use) const {
    if (work.ns <= 0) return std::nullopt;
    const bool computes = work.flops > 0;
    if (computes) use.gflops_per_second = work.flops / work.ns;
    use.gb_per_second = work.bytes / work.ns;
    const double launch_ns = work.calls * device_.fact("empty_launch_ns").value_or(0);
    const double compute_ns = computes ? work.flops / peak_of(work.type) : 0;
    const double memory_ns = work.bytes / peak(kPeakBandwidth);
    if (std::isnan(compute_ns + memory_ns)) return std::nullopt;

    const double longest = std::max(compute_ns, memory_ns);
    // Above the peak, a cache or a narrower type is at work, of which the model knows nothing.
    if (longest <= work.ns) use.percent_of_peak = 100 * longest / work.ns;
    const bool is_slight = longest < launch_ns;
    if (100 * longest >= kLeastPercentOfLimit * work.ns) {
      use.limit = compute_ns > memory_ns ? Limit::kMatrix : Limit::kMemory;
    } else if (is_slight && work.ns < kShortLaunches * launch_ns) {
      use.limit = Limit::kTooShort;
    }
    use.is_modelled = use.limit != Limit::kUndecided;
    // No rate says what a library's kernel takes for so little work.
    if (!computes || family.attainable == 0 || is_slight) return std::nullopt;

    const double tuned_ns =
        launch_ns + 100 * compute_ns / static_cast<double>(family.attainable) +
        100 * memory_ns / static_cast<double>(definitions_.attainable_bandwidth);
    return ProgramFinding{
        .rule = family.name,
        .evidence = fmt::format(
            "By its shapes it reaches {} and {}. A call takes {}, where a well-tuned kernel would "
            "take about {}.",
            brief_rate(use.gflops_per_second, "FLOP/s"), brief_rate(use.gb_per_second, "B/s"),
            brief_duration(work.ns / work.calls), brief_duration(tuned_ns / work.calls)),
        .remedy = device_.chip.text(family.remedy),
        .saved_ns_per_step = std::max(0.0, work.ns - tuned_ns) / steps_};
  }

  /// Gives the verdict of its longest kernel, if that has one which says something.
  const Verdict* verdict_of(const UseSums& sums) const {
    if (sums.ns_by_kernel.empty()) return nullptr;
    const auto found = verdict_of_entry.find(largest_key(sums.ns_by_kernel).second);
    const bool is_decided =
        found != verdict_of_entry.end() && found->second->limit != Limit::kUndecided;
    return is_decided ? found->second : nullptr;
  }

  std::optional<ProgramFinding> first_finding(const Verdict& verdict, const UseSums& sums) const {
    if (verdict.findings.empty() || !(verdict.findings.front().expected_speedup > 1)) {
      return std::nullopt;
    }
    const Finding& first = verdict.findings.front();
    const double ns = sums.ns_by_kernel.at(largest_key(sums.ns_by_kernel));
    return ProgramFinding{.rule = first.rule,
                          .evidence = first.evidence,
                          .remedy = first.remedy,
                          .saved_ns_per_step = ns * (1 - 1 / first.expected_speedup) / steps_};
  }

  void add_finding(const UseKey& key, const OperatorUse& use, ProgramFinding finding) {
    finding.subject = trim(key.name + ' ' + key.shapes);
    finding.source = use.source;
    MergedFinding& merged = findings_[{finding.subject, finding.rule}];
    const double saved = merged.finding.saved_ns_per_step + finding.saved_ns_per_step;
    if (finding.saved_ns_per_step >= merged.largest_part) {
      merged = {finding, finding.saved_ns_per_step};
    }
    merged.finding.saved_ns_per_step = saved;
  }

  ProgramFinding fusion_finding(const std::string& subject, const ChainSums& chains) const {
    constexpr size_t kNamed = 4;
    const auto names = mapped(
        chains.example, [](const std::string& name) { return replace_all(name, "aten::", ""); });
    std::string evidence =
        fmt::format("Chains of them, such as {}, take {} in {}.", list_some(names, kNamed),
                    brief_duration(chains.ns / steps_),
                    count_of(static_cast<size_t>(std::llround(chains.calls / steps_)), "call"));
    if (!std::isnan(chains.bytes)) {
      evidence +=
          fmt::format(" By their shapes they move {}, and fused they would move {}.",
                      brief_bytes(chains.bytes / steps_), brief_bytes(chains.fused_bytes / steps_));
    }
    return {.rule = "fusion",
            .subject = subject,
            .source = chains.source,
            .evidence = std::move(evidence),
            .remedy = definitions_.fusion,
            .saved_ns_per_step = chains.saves_ns / steps_,
            .saved_bytes_per_step = (chains.bytes - chains.fused_bytes) / steps_};
  }

  const ProgramSums& sums_;
  const CheckedDevice& device_;
  const ProgramDefinitions& definitions_;
  const KernelNames& names_;
  double steps_;
  /// These are the modelled FLOPs, and the time of the calls that did them.
  std::map<std::string, std::pair<double, double>> arithmetic_by_family_;
  std::map<std::pair<std::string, std::string>, MergedFinding> findings_;
};

std::vector<OperatorReport> judge_operators(const ProgramSums& sums, Judge& judge) {
  std::map<std::string, std::vector<OperatorUse>> uses_by_name;
  for (const auto& [key, use] : sums.per_step.uses) {
    uses_by_name[key.name].push_back(judge.judge(key, use));
  }
  std::vector<OperatorReport> operators;
  for (const auto& [name, total] : sums.totals) {
    if (total.calls == 0) continue;
    std::vector<OperatorUse>& uses = uses_by_name[name];
    const size_t count = uses.size();
    keep_largest(uses, kMostUses, &OperatorUse::ns_per_step);
    operators.push_back({name, total.calls, total.ns, std::move(uses), count});
  }
  std::ranges::stable_sort(operators, std::greater(), &OperatorReport::gpu_ns);
  return operators;
}

}  // namespace

ProgramAnalysis::ProgramAnalysis(const Selection& selection, const CheckedDevice& device,
                                 Quantities& quantities)
    : selection_(selection), device_(device) {
  const auto add_peak = [&](std::string_view key) {
    const Metric& metric = device.chip.metric(key);
    if (metric.supported) peaks_.emplace(key, quantities.value_of(metric));
  };
  add_peak(kPeakBandwidth);
  for (const ElementType& type : device.chip.definitions().program.types) {
    std::ranges::for_each(type.peaks, add_peak);
  }
}

void ProgramAnalysis::finish(const KernelNames& names, std::span<const size_t> entries,
                             WorkloadReport& report) const {
  if (!has_operators() && sums_.per_step.steps == 0 && !sums_.uses_pytorch) return;
  Judge judge(sums_, device_, names);
  for (size_t i = 0; i < entries.size(); ++i) {
    const KernelReport& kernel = report.kernels[i];
    if (kernel.verdict && report.has_counters) {
      judge.verdict_of_entry[static_cast<uint32_t>(entries[i])] = &*kernel.verdict;
    }
  }
  for (const auto& [key, quantity] : peaks_) {
    if (!entries.empty()) judge.peaks[key] = report.kernels.front().measurements[quantity].value;
  }
  if (has_operators()) report.operators = judge_operators(sums_, judge);
  report.program = std::move(judge).finish();
}

}  // namespace ridge::analysis
