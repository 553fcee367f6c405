#include "view/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/ranges.h"
#include "base/text.h"

namespace ridge::view {
namespace {

/// A use of an operator, with that operator's name.
struct NamedUse {
  const std::string* name;
  const OperatorUse* use;

  double ns() const { return use->ns_per_step; }
  /// Nearly every operator is ATen's, and the columns are better spent on its shapes.
  std::string label() const {
    const std::string text =
        replace_all(*name, "aten::", "") + (use->is_backward ? " (backward)" : "");
    return use->shapes.empty() ? text : text + "  " + use->shapes;
  }
};

std::vector<NamedUse> all_uses(const WorkloadReport& workload) {
  std::vector<NamedUse> uses;
  for (const OperatorReport& one : *workload.operators) {
    for (const OperatorUse& use : one.uses) uses.push_back({&one.name, &use});
  }
  return uses;
}

std::string time_heading(const WorkloadReport& workload) {
  return workload.program->timed_steps > 0 ? "Per step" : "Total";
}

std::string short_place(const SourceLine& source) {
  return source.line ? fmt::format("{}:{}", source.file_name(), *source.line) : "";
}

Cell calls_cell(double calls) { return {brief(calls), Tone::kPlain, calls}; }

Cell time_or_blank(double nanoseconds, const NumberFormat& numbers) {
  return nanoseconds > 0 ? numbers.duration_cell(nanoseconds) : Cell();
}

std::string limit_word(const OperatorUse& use) {
  return use.limit == Limit::kUndecided ? "" : replace_all(to_string(use.limit), "_", " ");
}

std::string rate_text(double giga, std::string_view unit) {
  return std::isnan(giga) ? "" : brief_rate(giga, unit);
}

std::string step_sentences(const StepsReport& steps, const NumberFormat& numbers) {
  std::string text =
      steps.first == steps.last
          ? fmt::format("Step {} of {} takes {}", steps.first, steps.count,
                        numbers.duration(steps.median_ns))
          : fmt::format("Steps {} to {} take {} each (the median; {} to {})", steps.first,
                        steps.last, numbers.duration(steps.median_ns),
                        numbers.duration(steps.min_ns), numbers.duration(steps.max_ns));
  text += fmt::format(", with {}.", count_of(static_cast<size_t>(steps.dispatches), "dispatch"));
  if (steps.warm_up > 0) {
    text += steps.warm_up == 1 ? " The first is warm-up."
                               : fmt::format(" The first {} are warm-up.", steps.warm_up);
  }
  return steps.is_marked ? text : text + " They were found from the order of the kernels.";
}

std::string family_sentence(const ProgramReport& program, const NumberFormat& numbers) {
  constexpr double kLeastPercent = 1;
  std::vector<std::string> parts;
  for (const FamilyReport& family : program.families) {
    if (family.percent < kLeastPercent) break;
    parts.push_back(fmt::format("{} {} ({}%)", family.label, numbers.duration(family.ns_per_step),
                                with_decimals(family.percent, 0)));
  }
  return fmt::format("GPU time{}: {}.", program.timed_steps > 0 ? " per step" : "",
                     join(parts, ", "));
}

std::string rate_sentence(const ProgramReport& program) {
  std::vector<std::string> parts;
  for (const FamilyReport& family : program.families) {
    if (std::isnan(family.gflops_per_second)) continue;
    parts.push_back(family.label + ' ' + brief_rate(family.gflops_per_second, "FLOP/s"));
  }
  return parts.empty() ? "" : fmt::format("Rates modelled from the shapes: {}.", join(parts, ", "));
}

/// This lists only what does arithmetic, since a cache may serve the bytes of the rest.
Document modelled_rates(const WorkloadReport& workload, const NumberFormat& numbers) {
  std::vector<NamedUse> uses = all_uses(workload);
  std::erase_if(uses, [](const NamedUse& one) { return std::isnan(one.use->gflops_per_second); });
  if (uses.empty()) return {};
  std::ranges::stable_sort(uses, std::greater(), &NamedUse::ns);
  Table table({{"Operator and shapes", Kind::kName},
               {time_heading(workload), Kind::kNumber},
               {"Arithmetic", Kind::kNumber},
               {"Least traffic", Kind::kNumber, Fit::kSpare},
               {"Of the nearer peak", Kind::kShare, Fit::kAlways, 0, "Of peak"}});
  for (const NamedUse& named : uses) {
    const OperatorUse& use = *named.use;
    table.add(named.label()).add(numbers.duration_cell(use.ns_per_step));
    table.add(rate_text(use.gflops_per_second, "FLOP/s")).add(rate_text(use.gb_per_second, "B/s"));
    table.add(percent_cell(use.percent_of_peak));
  }
  return {table_section("23.3", "Rates Modelled from the Shapes", std::move(table))};
}

Section family_table(const WorkloadReport& workload, const NumberFormat& numbers) {
  Table table({{"Family"}, {time_heading(workload), Kind::kNumber}, {"Share", Kind::kShare}});
  for (const FamilyReport& family : workload.program->families) {
    table.add(family.label).add(numbers.duration_cell(family.ns_per_step));
    table.add(percent_cell(family.percent));
  }
  return table_section("23.1", "Families", std::move(table));
}

struct ModuleNode {
  double ns = 0;
  std::map<std::string, ModuleNode> children;
  std::vector<NamedUse> uses;
};

void add_use_rows(const NamedUse& named, const std::string& indent, const NumberFormat& numbers,
                  Table& table) {
  const OperatorUse& use = *named.use;
  table.add(indent + named.label()).add_place(short_place(use.source), use.source);
  table.add(calls_cell(use.calls_per_step)).add(numbers.duration_cell(use.ns_per_step));
  table.add(limit_word(use));
  table.rows.back().category = to_string(use.limit);
  for (const OperatorKernel& kernel : use.kernels) {
    table.add(fmt::format("{}  kernel {}: {}", indent, kernel.index, kernel.short_name),
              Tone::kMuted);
    table.add("").add("").add(numbers.duration(kernel.ns_per_step), Tone::kMuted).add("");
    table.rows.back().key = std::to_string(kernel.index);
  }
}

/// Modules come before the operators beside them, and of each the longest first.
void add_module_rows(const ModuleNode& node, const std::string& indent, const NumberFormat& numbers,
                     Table& table) {
  auto children = mapped(node.children, [](const auto& child) { return &child; });
  std::ranges::stable_sort(children, std::greater(), [](auto* one) { return one->second.ns; });
  for (const auto* child : children) {
    table.add(indent + child->first, Tone::kStrong).add("").add("");
    table.add(numbers.duration_cell(child->second.ns)).add("");
    add_module_rows(child->second, indent + "  ", numbers, table);
  }
  std::vector<NamedUse> uses = node.uses;
  std::ranges::stable_sort(uses, std::greater(), &NamedUse::ns);
  for (const NamedUse& use : uses) add_use_rows(use, indent, numbers, table);
}

}  // namespace

bool is_told_by_operators(const WorkloadReport& workload) {
  constexpr double kLeastPercent = 50;
  return workload.operators && workload.program->attributed_percent >= kLeastPercent;
}

Document step_summary(const WorkloadReport& workload, const NumberFormat& numbers) {
  Section section;
  if (const std::optional<StepsReport> steps = workload.steps()) {
    section.say(step_sentences(*steps, numbers));
  }
  const std::optional<ProgramReport>& program = workload.program;
  // The names of other programs' kernels say nothing of their families.
  if (program && (workload.operators || (program->uses_pytorch && program->timed_steps > 0))) {
    section.say(family_sentence(*program, numbers)).say(rate_sentence(*program));
    if (program->timed_steps > 0 && workload.timeline->gpus.size() > 1) {
      section.remark("GPU times per step are means over the GPUs.");
    }
    if (workload.operators && program->attributed_percent < 90) {
      section.remark(
          fmt::format("Only {} of it has an operator. Kernels have none if a graph replays them, "
                      "or if they are "
                      "launched outside PyTorch or before the trace began.",
                      percent_text(program->attributed_percent)));
    }
  }
  return section.elements.empty() ? Document() : Document{section};
}

Section costliest_operators(const WorkloadReport& workload, const NumberFormat& numbers,
                            size_t most) {
  std::vector<NamedUse> uses = all_uses(workload);
  const size_t count = uses.size();
  // A trifle to recover must not push the longest operators off the list.
  const double trifle = workload.program->gpu_ns_per_step / 200;
  keep_largest(uses, most, [&](const NamedUse& one) {
    return std::pair(std::fmax(one.use->recoverable_ns_per_step, trifle), one.ns());
  });
  Table table({{"Operator and shapes", Kind::kName},
               {"Line", Kind::kName},
               {"Module", Kind::kName, Fit::kOptional},
               {"Calls", Kind::kNumber, Fit::kOptional},
               {time_heading(workload), Kind::kNumber},
               {"Limit", Kind::kBadge},
               {"Recoverable", Kind::kNumber}});
  bool is_modelled = false;
  for (const NamedUse& named : uses) {
    const OperatorUse& use = *named.use;
    table.add(named.label()).add_place(short_place(use.source), use.source);
    table.add(use.modules.empty() ? "" : use.modules.back()).add(calls_cell(use.calls_per_step));
    table.add(numbers.duration_cell(use.ns_per_step)).add(limit_word(use));
    table.add(time_or_blank(use.recoverable_ns_per_step, numbers));
    table.rows.back().category = to_string(use.limit);
    if (!use.kernels.empty()) table.rows.back().key = std::to_string(use.kernels.front().index);
    is_modelled |= use.is_modelled;
  }
  Section section = table_section("", "", std::move(table));
  if (count > uses.size()) {
    section.remark(fmt::format("and {} more", count - uses.size()), "-b operators shows all");
  }
  if (is_modelled) {
    section.remark(workload.has_counters
                       ? "The limits of kernels without counters are modelled from the shapes."
                       : "Limits are modelled from the shapes, since there are no counters.");
  }
  return section;
}

Document program_advice(const WorkloadReport& workload, const NumberFormat& numbers, size_t most) {
  const ProgramReport& program = *workload.program;
  const bool can_wait = workload.timeline && workload.timeline->verdict.kernels_can_wait();
  StepList list;
  for (const ProgramFinding& finding : at_most(most, program.findings)) {
    const std::string gain = fmt::format(
        "Saves about {} of GPU time{}, or {}%.", numbers.duration(finding.saved_ns_per_step),
        program.timed_steps > 0 ? " per step" : "",
        with_decimals(100 * finding.saved_ns_per_step / program.gpu_ns_per_step, 0));
    list.steps.push_back({.action = finding.subject + ": " + finding.remedy,
                          .evidence = finding.evidence,
                          .gain = {gain, Tone::kGood}});
    if (const SourceLine& source = finding.source; source.line) {
      list.steps.back().place = "At " + source.text() + '.';
      list.steps.back().links = {{source.text(), std::nullopt, source.file, *source.line}};
    }
  }
  if (list.steps.empty()) return {};
  return {{.title = "Next",
           .aside = can_wait ? "after the steps above, since the GPU mostly waits" : "",
           .elements = {std::move(list)}}};
}

Section module_tree(const WorkloadReport& workload, const NumberFormat& numbers) {
  ModuleNode root;
  for (const NamedUse& named : all_uses(workload)) {
    ModuleNode* node = &root;
    for (const std::string& module : named.use->modules) {
      node = &node->children[module];
      node->ns += named.use->ns_per_step;
    }
    node->uses.push_back(named);
  }
  Table table({{"Module, operator or kernel", Kind::kName},
               {"Line", Kind::kName, Fit::kSpare},
               {"Calls", Kind::kNumber},
               {time_heading(workload), Kind::kNumber},
               {"Limit", Kind::kBadge}});
  add_module_rows(root, "", numbers, table);
  Section section = table_section("23.4", "Modules", std::move(table));
  size_t left_out = 0;
  for (const OperatorReport& one : *workload.operators) left_out += one.use_count - one.uses.size();
  if (left_out > 0) section.remark(fmt::format("and {} shorter uses of operators", left_out));
  return section;
}

Document program(const WorkloadReport& workload, const Options& options) {
  Document document = step_summary(workload, options.numbers);
  document.push_back(family_table(workload, options.numbers));
  Section& list = document.emplace_back(
      costliest_operators(workload, options.numbers, std::numeric_limits<size_t>::max()));
  list.id = "23.2";
  list.title = "Operators";
  append(document, modelled_rates(workload, options.numbers));
  document.push_back(module_tree(workload, options.numbers));
  append(document, program_advice(workload, options.numbers, workload.program->findings.size()));
  return document;
}

}  // namespace ridge::view
