#include "output/text/resources_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "output/text/grid.h"

namespace ridge {
namespace {

using Align = Grid::Align;

constexpr auto kLimiterNames = std::to_array<std::string_view>(
    {"registers", "reserved registers", "SGPRs", "LDS", "workgroup size"});

/// Empty for kUnknown.
template <class Integer>
std::string count_text(Integer count) {
  return std::cmp_less(count, 0) ? "" : with_decimals(static_cast<double>(count), 0);
}

std::string kernel_count(size_t count) {
  return count_text(count) + (count == 1 ? " kernel" : " kernels");
}

std::string spill_text(const CompiledKernel& kernel) {
  if (kernel.vgpr_spills == kUnknown || kernel.sgpr_spills == kUnknown) return "?";
  std::vector<std::string> parts;
  if (kernel.vgpr_spills > 0) parts.push_back(count_text(kernel.vgpr_spills) + 'v');
  if (kernel.sgpr_spills > 0) parts.push_back(count_text(kernel.sgpr_spills) + 's');
  return parts.empty() ? "0" : join(parts, " ");
}

/// With the amount at which one more workgroup would fit.
std::string limiter_text(const KernelResources& kernel) {
  if (!kernel.occupancy) return kernel.occupancy_missing;
  const Occupancy& occupancy = *kernel.occupancy;
  std::vector<std::string> parts;
  for (const Limiter limiter : occupancy.limiters) {
    std::string& part = parts.emplace_back(kLimiterNames.at(static_cast<size_t>(limiter)));
    const auto next = limiter == Limiter::kLds ? occupancy.next_lds : occupancy.next_registers;
    if (next) part += " > " + count_text(*next);
  }
  return (occupancy.workgroups == 0 ? "cannot run: " : "") + join(parts, ", ");
}

struct Figure {
  const char* heading;
  std::string (*text)(const KernelResources&);
  bool (*is_alarming)(const KernelResources&) = [](const KernelResources&) { return false; };
};

constexpr auto kFigures = std::to_array<Figure>({
    {"VGPRs",
     [](const auto& k) { return (k.vgprs.is_exact ? "" : "≤") + count_text(k.vgprs.count); }},
    {"AGPRs", [](const auto& k) { return count_text(k.compiled.agprs); }},
    {"SGPRs", [](const auto& k) { return count_text(k.compiled.sgprs); }},
    {"LDS", [](const auto& k) { return count_text(k.compiled.lds); }},
    {"Scratch",
     [](const auto& k) {
       return count_text(k.compiled.scratch) + (k.compiled.dynamic_stack ? "+" : "");
     },
     [](const auto& k) { return k.compiled.uses_scratch(); }},
    {"Spills", [](const auto& k) { return spill_text(k.compiled); },
     [](const auto& k) { return k.compiled.spills(); }},
    {"Size",
     [](const auto& k) -> std::string {
       if (!k.occupancy) return "";
       return (k.occupancy->size_is_assumed ? "*" : "") +
              std::to_string(k.occupancy->workgroup_size);
     }},
    {"Waves",
     [](const auto& k) -> std::string {
       return k.occupancy ? fmt::format("{}", k.occupancy->waves_per_simd) : "";
     },
     [](const auto& k) { return k.occupancy && k.occupancy->percent < 25; }},
});

void add_legend(std::span<const KernelResources* const> shown, bool with_limiters, Page& page) {
  const auto any = [&](auto holds) {
    return std::ranges::any_of(shown, [&](const KernelResources* k) { return holds(*k); });
  };
  std::string text = "LDS is in bytes per workgroup, and scratch per work-item.";
  const auto add_if = [&](auto holds, std::string_view sentence) {
    if (any(holds)) text.append(" ").append(sentence);
  };
  add_if([](const auto& k) { return k.compiled.dynamic_stack; }, "+: and a stack of unknown size.");
  add_if([](const auto& k) { return k.compiled.spills(); },
         "Spills are of VGPRs (v) and SGPRs (s).");
  add_if([](const auto& k) { return !k.vgprs.is_exact; }, "≤: counted together with the AGPRs.");
  add_if([](const auto& k) { return k.occupancy.has_value(); },
         "Waves fit on each SIMD with workgroups of this size.");
  add_if([](const auto& k) { return k.occupancy && k.occupancy->size_is_assumed; },
         "*: the best size, for want of launch bounds; give yours with --workgroup-size.");
  add_if(
      [&](const auto& k) {
        return with_limiters && k.occupancy &&
               (k.occupancy->next_registers || k.occupancy->next_lds);
      },
      "> N: at N, one more workgroup would fit on a CU.");
  page.end_line();
  page.remark(text);
}

void add_notes(const Notes& notes, Page& page) {
  for (const Note& note : notes) page.paragraph("  Note: ", note.message, Style::kWarning);
}

void add_heading(std::string_view title, std::string text, int64_t dynamic_lds, Page& page) {
  if (dynamic_lds > 0) text += fmt::format(", with {} B of dynamic LDS", count_text(dynamic_lds));
  page.add(title, Style::kHeading).add(": ").line(text);
}

void add_rest(size_t shown, size_t total, Page& page) {
  if (shown == total) return;
  page.remark(fmt::format("and {} more: choose with -k and --arch, or add --all",
                          count_text(total - shown)));
}

void add_targets(const ResourceReport& report, Page& page) {
  Grid grid({{"Target"},
             {"Kernels", Align::kRight},
             {"With spills", Align::kRight},
             {"With scratch", Align::kRight},
             {"Under half occupancy", Align::kRight}});
  for (const TargetSummary& summary : report.targets) {
    grid.add(summary.target).add(count_text(summary.kernels));
    grid.add(count_text(summary.spilling)).add(count_text(summary.with_scratch));
    grid.add(summary.under_half_occupancy ? count_text(*summary.under_half_occupancy) : "");
  }
  page.end_line();
  grid.draw(page);
}

void add_kernels(std::span<const KernelResources* const> kernels, bool with_target, Page& page) {
  std::vector<Grid::Column> columns = {{"Kernel", Align::kElastic}, {"Target"}};
  for (const Figure& figure : kFigures) columns.push_back({figure.heading, Align::kRight});
  columns.push_back({"Limited by"});
  columns.push_back({"File"});
  Grid grid(std::move(columns));
  for (const KernelResources* kernel : kernels) {
    grid.add(kernel->short_name, Style::kBold).add(with_target ? kernel->compiled.target : "");
    for (const Figure& figure : kFigures) {
      grid.add(figure.text(*kernel), figure.is_alarming(*kernel) ? Style::kWarning : Style::kPlain);
    }
    grid.add(limiter_text(*kernel), kernel->occupancy ? Style::kPlain : Style::kDim);
    grid.add(kernel->compiled.file, Style::kDim);
  }
  page.end_line();
  grid.draw(page);
}

/// "VGPRs 64 → 96, Waves 8 → 5", or what matters of a kernel that is in one file only.
std::string change_text(const ResourceChange& change) {
  std::vector<std::string> parts;
  const bool is_pair = change.before != nullptr && change.after != nullptr;
  for (const Figure& figure : kFigures) {
    const std::string after = figure.text(change.latest());
    const std::string before = is_pair ? figure.text(*change.before) : after;
    if (before != after) {
      parts.push_back(fmt::format("{} {} → {}", figure.heading, before.empty() ? "?" : before,
                                  after.empty() ? "?" : after));
    } else if (!is_pair && figure.is_alarming(change.latest())) {
      parts.push_back(fmt::format("{} {}", figure.heading, after));
    }
  }
  return join(parts, ", ");
}

Style style_of(ResourceOutcome outcome) {
  if (outcome == ResourceOutcome::kWorse) return Style::kBad;
  if (outcome == ResourceOutcome::kMixed) return Style::kWarning;
  return outcome == ResourceOutcome::kBetter ? Style::kGood : Style::kPlain;
}

std::string tally_text(const ResourceDifference& difference) {
  std::map<ResourceOutcome, size_t> counts;
  for (const ResourceChange& change : difference.changes) ++counts[change.outcome];
  std::string text;
  for (const auto& [outcome, count] : counts) {
    text += fmt::format("{} {}, ", count_text(count), to_string(outcome));
  }
  return text + count_text(difference.unchanged) + " unchanged";
}

std::string label(const ResourceReport& report) {
  return report.targets.size() == 1 ? fmt::format("{} ({})", report.path, report.targets[0].target)
                                    : report.path;
}

}  // namespace

std::string resources_text(const ResourceReport& report, const TextOptions& options) {
  std::vector<const KernelResources*> shown(
      std::min(report.kernels.size(), options.listed_kernels));
  for (size_t i = 0; i < shown.size(); ++i) shown[i] = &report.kernels[i];

  Page page(options.terminal);
  add_heading(label(report), kernel_count(report.kernels.size()), report.dynamic_lds, page);
  add_notes(report.notes, page);
  if (shown.size() < report.kernels.size()) add_targets(report, page);
  add_kernels(shown, report.targets.size() > 1, page);
  add_rest(shown.size(), report.kernels.size(), page);
  add_legend(shown, /*with_limiters=*/true, page);
  return page.text();
}

std::string resources_text(const ResourceDifference& difference, const TextOptions& options) {
  const ResourceReport& before = difference.before;
  const ResourceReport& after = difference.after;
  Page page(options.terminal);
  add_heading(label(before) + " → " + label(after), tally_text(difference), after.dynamic_lds,
              page);
  add_notes(before.notes, page);
  if (after.notes != before.notes) add_notes(after.notes, page);
  if (difference.changes.empty()) return page.text();

  const bool with_target = before.targets.size() > 1 || after.targets.size() > 1;
  Grid grid({{"Kernel", Align::kElastic}, {"Target"}, {"Outcome"}, {"Change"}, {"File"}});
  std::vector<const KernelResources*> shown;
  for (const ResourceChange& change : difference.changes) {
    if (shown.size() == options.listed_kernels) break;
    const KernelResources& kernel = *shown.emplace_back(&change.latest());
    grid.add(kernel.short_name, Style::kBold).add(with_target ? kernel.compiled.target : "");
    grid.add(to_string(change.outcome), style_of(change.outcome)).add(change_text(change));
    grid.add(kernel.compiled.file, Style::kDim);
  }
  page.end_line();
  grid.draw(page);
  add_rest(shown.size(), difference.changes.size(), page);
  add_legend(shown, /*with_limiters=*/false, page);
  return page.text();
}

}  // namespace ridge
