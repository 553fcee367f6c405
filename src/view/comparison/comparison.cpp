#include "view/comparison/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "view/comparison/pair.h"
#include "view/comparison/side_by_side.h"
#include "view/comparison/totals.h"
#include "view/timeline.h"
#include "view/workload.h"

namespace ridge::view {
namespace {

// This many fit one screen. The JSON has all.
constexpr size_t kMostDetailedPairs = 3;
constexpr size_t kMostReasons = 8;

Tone tone_of(Answer answer) {
  if (answer == Answer::kAccept) return Tone::kGood;
  return answer == Answer::kReject ? Tone::kBad : Tone::kWarning;
}

Section unmatched_section(const Comparison& comparison, const Options& options) {
  const std::vector<UnmatchedKernel>& all = comparison.unmatched;
  const auto shown = at_most(options.listed_kernels, all);
  Table table({{"Only"},
               {"#", Kind::kNumber},
               {"Kernel", Kind::kName},
               {"Shape", Kind::kName},
               {"Dispatches", Kind::kNumber},
               {"Median", Kind::kNumber},
               {"Share", Kind::kShare}});
  for (const UnmatchedKernel& one : shown) {
    const KernelReport& kernel = *one.kernel;
    const auto is_sibling = [&](const UnmatchedKernel& other) {
      return other.is_before == one.is_before && other.kernel->index == kernel.index;
    };
    const bool needs_shape = one.shape_only || std::ranges::count_if(all, is_sibling) > 1;
    table.add(one.is_before ? "before" : "after").add(count_cell(kernel.index));
    table.add(kernel.short_name).add(needs_shape ? kernel.group : "");
    table.add(count_cell(kernel.dispatches));
    table.add(options.numbers.duration_cell(kernel.durations ? kernel.durations->median : kAbsent));
    table.add(percent_cell(kernel.percent_of_time));
  }
  Section section = table_section("", "Unmatched", std::move(table));
  if (shown.size() < all.size()) {
    section.remark(fmt::format("and {} more", all.size() - shown.size()));
  }
  if (const auto flag = comparison.flag_for_renamed()) {
    section.remark(
        "A renamed kernel is paired by number or name, as in ridge compare BEFORE AFTER " + *flag);
  }
  return section;
}

/// With tables it gives all that are listed, and else a few that matter, changed ones first.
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

}  // namespace

Table run_list(const std::vector<NamedRun>& runs) {
  Table table(
      {{""}, {"", Kind::kName}, {""}, {"", Kind::kNumber, Fit::kSpare}, {"", Kind::kNumber}});
  for (const auto& [role, workload] : runs) {
    const DeviceReport& device = workload->device;
    table.add(role).add(workload->name, Tone::kAccent);
    table.add(device.model.empty() ? device.arch
                                   : fmt::format("{} ({})", device.model, device.arch));
    table.add(count_of(workload->dispatch_count, "dispatch"));
    table.add(std::isnan(workload->total_ns) ? ""
                                             : brief_duration(workload->total_ns) + " of kernels");
  }
  return table;
}

Section compared_runs(const Comparison& comparison) {
  const auto& [before, after] = comparison.workload;
  Section section{.is_flush = true,
                  .elements = {run_list({{"Before", before.get()}, {"After", after.get()}})}};
  section.warn(comparison.notes).warn(notes_of_both(own_notes(*before), own_notes(*after)));
  return section;
}

Document comparison_summary(const Comparison& comparison, const Options& options) {
  Document document = {compared_runs(comparison)};
  if (!comparison.system.empty()) {
    document.push_back(SideBySide(comparison, options.numbers).system(comparison.system));
  }
  const auto& [before, after] = comparison.workload;
  if (before->timeline && after->timeline && before->path != after->path) {
    document.push_back(timeline_change(*before->timeline, *after->timeline));
  }
  append(document, totals(comparison, options));
  if (!comparison.unmatched.empty()) document.push_back(unmatched_section(comparison, options));
  return document;
}

Document decision(const Comparison& comparison) {
  if (!comparison.decision) return {};
  std::vector<Reason> reasons = comparison.decision->reasons;
  std::ranges::stable_sort(reasons, std::greater(), &Reason::answer);
  Table table({{.least_width = 6}, {"", Kind::kProse}});
  for (const Reason& reason : at_most(kMostReasons, reasons)) {
    const std::string_view mark = reason.answer == Answer::kAccept   ? "pass"
                                  : reason.answer == Answer::kReject ? "FAIL"
                                                                     : "unsure";
    table.add(mark, tone_of(reason.answer)).add(reason.message, tone_of(reason.answer));
  }
  Section section = table_section("", "Decision", std::move(table));
  const Answer answer = comparison.decision->answer;
  const std::string word(to_string(answer));
  section.status = {word, tone_of(answer), word};
  if (reasons.size() > kMostReasons) {
    section.remark(
        fmt::format("and {} more, none with a worse result", reasons.size() - kMostReasons));
  }
  return {std::move(section)};
}

Document whole_comparison(const Comparison& comparison, const Options& options) {
  Document document = comparison_summary(comparison, options);
  for (const KernelPair* pair : pairs_to_detail(comparison, options.listed_kernels)) {
    append(document, pair_details(comparison, *pair, options.numbers));
  }
  append(document, decision(comparison));
  return document;
}

}  // namespace ridge::view
