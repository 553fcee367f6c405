#include "output/text/comparison_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/text/comparison_tables.h"
#include "output/text/grid.h"
#include "output/text/pair_text.h"
#include "output/text/timeline_summary.h"
#include "output/text/totals_text.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

using Align = Grid::Align;

// What fits one screen. The JSON has all.
constexpr size_t kMostDetailedPairs = 3;
constexpr size_t kMostRulings = 8;

Style style_of(Answer answer) {
  if (answer == Answer::kAccept) return Style::kGood;
  return answer == Answer::kReject ? Style::kBad : Style::kWarning;
}

void draw_runs(Page& page, const Comparison& comparison) {
  Grid grid({{""},
             {"", Align::kElastic},
             {""},
             {.align = Align::kRight, .spare = true},
             {"", Align::kRight}});
  const auto add = [&](std::string_view run, const WorkloadReport& workload) {
    const DeviceReport& device = workload.device;
    grid.add(run).add(workload.name, Style::kHeading);
    grid.add(device.model.empty() ? device.arch
                                  : fmt::format("{} ({})", device.model, device.arch));
    grid.add(count_of(workload.dispatch_count, "dispatch"));
    grid.add(std::isnan(workload.total_ns) ? ""
                                           : brief_duration(workload.total_ns) + " of kernels");
  };
  const auto [before, after] = comparison.workload;
  add("Before", *before);
  add("After", *after);
  grid.draw(page, 0);
  for (const Note& note : comparison.notes) page.paragraph("! ", note.message, Style::kWarning);
  draw_notes(page, notes_of_both(own_notes(*before), own_notes(*after)));
}

void draw_unmatched(Page& page, const Comparison& comparison, const TextOptions& options) {
  const std::vector<UnmatchedKernel>& all = comparison.unmatched;
  if (all.empty()) return;
  const auto shown = at_most(options.listed_kernels, all);
  Grid grid({{"Only"},
             {"#", Align::kRight},
             {"Kernel", Align::kElastic},
             {"Shape", Align::kElastic},
             {"Calls", Align::kRight},
             {"Median", Align::kRight},
             {"Share", Align::kRight}});
  for (const UnmatchedKernel& one : shown) {
    const KernelReport& kernel = *one.kernel;
    const auto is_sibling = [&](const UnmatchedKernel& other) {
      return other.is_before == one.is_before && other.kernel->index == kernel.index;
    };
    const bool needs_shape = one.shape_only || std::ranges::count_if(all, is_sibling) > 1;
    grid.add(one.is_before ? "before" : "after").add(std::to_string(kernel.index));
    grid.add(kernel.short_name).add(needs_shape ? kernel.group : "");
    grid.add(std::to_string(kernel.dispatches));
    grid.add(options.numbers.duration(kernel.durations ? kernel.durations->median : kAbsent));
    grid.add(percent_text(kernel.percent_of_time));
  }
  page.section("Unmatched");
  grid.draw(page);
  if (shown.size() < all.size()) {
    page.remark(fmt::format("and {} more", all.size() - shown.size()));
  }

  const auto first_kernel = [&](bool is_before) {
    return std::ranges::find_if(all, [&](const UnmatchedKernel& one) {
      return one.is_before == is_before && !one.shape_only;
    });
  };
  if (first_kernel(true) == all.end() || first_kernel(false) == all.end()) return;
  page.remark(
      fmt::format("A renamed kernel is paired by number or name, as in "
                  "ridge compare BEFORE AFTER --pair {}={}",
                  first_kernel(true)->kernel->index, first_kernel(false)->kernel->index));
}

/// With tables, all that are listed. Else a few that matter, and changed ones before the others.
std::vector<const KernelPair*> pairs_to_detail(const Comparison& comparison, size_t listed) {
  std::vector<const KernelPair*> pairs;
  for (const KernelPair& pair : at_most(listed, comparison.pairs)) {
    if (!pair.minor || !pair.tables.empty()) pairs.push_back(&pair);
  }
  if (pairs.size() <= kMostDetailedPairs || !pairs.front()->tables.empty()) return pairs;
  std::ranges::stable_partition(pairs, [](const KernelPair* pair) {
    const Outcome outcome = pair->time.outcome;
    return pair->as_told || outcome == Outcome::kFaster || outcome == Outcome::kSlower;
  });
  pairs.resize(kMostDetailedPairs);
  return pairs;
}

void draw_decision(Page& page, const Decision& decision) {
  std::vector<Ruling> rulings = decision.rulings;
  std::ranges::stable_sort(rulings, std::greater(), &Ruling::answer);
  page.end_line();
  page.add("Decision: ", Style::kBold);
  page.line(to_upper(to_string(decision.answer)), style_of(decision.answer));
  for (const Ruling& ruling : at_most(kMostRulings, rulings)) {
    const std::string_view mark = ruling.answer == Answer::kAccept   ? "  pass    "
                                  : ruling.answer == Answer::kReject ? "  FAIL    "
                                                                     : "  unsure  ";
    page.paragraph(mark, ruling.message, style_of(ruling.answer));
  }
  if (rulings.size() > kMostRulings) {
    page.remark(fmt::format("and {} more, none worse", rulings.size() - kMostRulings));
  }
}

}  // namespace

void write_comparison(const Comparison& comparison, const TextOptions& options, File& out) {
  Page page(options.terminal);
  const SideBySide tables(page, comparison, options.numbers);
  draw_runs(page, comparison);
  tables.draw_system(comparison.system);
  const auto [before, after] = comparison.workload;
  if (before->timeline && after->timeline && before->path != after->path) {
    draw_timeline_change(page, *before->timeline, *after->timeline);
  }
  draw_totals(page, comparison, options);
  draw_unmatched(page, comparison, options);
  for (const KernelPair* pair : pairs_to_detail(comparison, options.listed_kernels)) {
    draw_pair(page, comparison, *pair, tables);
  }
  if (comparison.decision) draw_decision(page, *comparison.decision);
  out.write(page.text());
}

}  // namespace ridge
