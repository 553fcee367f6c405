#include "analysis/comparison/decision/decision.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/checks/validations.h"
#include "analysis/comparison/decision/gate.h"
#include "analysis/comparison/pairing/pairing.h"
#include "analysis/comparison/work.h"
#include "base/ranges.h"
#include "base/text.h"

namespace ridge::analysis {
namespace {

Reason decide_on_check(const CheckResult& check) {
  if (check.failure.empty()) {
    return {ReasonKind::kCheck, Answer::kAccept,
            fmt::format("The check passed: {}", check.command)};
  }
  return {ReasonKind::kCheck, Answer::kReject, fmt::format("{}: {}", check.failure, check.command)};
}

/// A hypothesis is about the kernels that the user paired, or else about all that matter.
std::vector<const KernelPair*> subjects_of(const Comparison& comparison,
                                           const ComparisonRequest& request) {
  std::vector<const KernelPair*> subjects;
  for (const KernelPair& pair : comparison.pairs) {
    if (request.pairs.empty() ? !pair.minor : pair.as_told) subjects.push_back(&pair);
  }
  return subjects;
}

/// A kernel that was renamed, or launched in another way, may be the very one in question. Only the
/// gate on a whole run can do without its counterpart, since the total holds both.
void add_unmatched(const Comparison& comparison, const ComparisonRequest& request,
                   std::vector<Reason>& reasons) {
  const bool needs_all_paired =
      (!request.expectations.empty() && request.pairs.empty()) ||
      (request.fail_if_slower_percent && comparison.basis == Basis::kDispatch);
  for (const UnmatchedKernel& one : comparison.unmatched) {
    const bool is_lone_choice = comparison.kernels[one.kernel_index].chosen && !one.shape_only;
    if (one.minor || !(needs_all_paired || is_lone_choice)) continue;
    reasons.push_back(
        {ReasonKind::kPairing, Answer::kInconclusive,
         fmt::format(
             "{} is only in the run {}; --pair pairs kernels, and -k chooses which to judge.",
             one.shape_only ? one.kernel->label() : one.kernel->short_name,
             one.is_before ? "before" : "after")});
  }
}

/// Dispatches may move from one kernel to another, so fewer of them count against the whole run
/// alone. A dispatch that does less counts by itself, whatever new kernels do.
void add_less_work(const Comparison& comparison, std::vector<Reason>& reasons) {
  std::vector<std::string> subjects;
  for (const TotalChange& gpu : comparison.gpus) {
    if (gpu.less_work && !gpu.minor) subjects.push_back(gpu.label);
  }
  const bool is_whole_run = comparison.whole_run && comparison.whole_run->less_work;
  const bool has_unmatched = is_whole_run || !subjects.empty();
  for (const TotalChange& kernel : comparison.kernels) {
    if (kernel.less_work && kernel.chosen && kernel.is_in_both()) subjects.push_back(kernel.label);
  }
  for (const KernelPair& pair : comparison.pairs) {
    if (pair.less_work && pair.has_smaller_dispatches && !is_too_small(pair) &&
        !contains(subjects, pair.label)) {
      subjects.push_back(pair.label);
    }
  }
  if (is_whole_run) subjects = {"the run"};
  if (subjects.empty()) return;
  reasons.push_back(
      {ReasonKind::kWork, Answer::kInconclusive,
       fmt::format("The work of {} seems to be less than before. {}{}", list_some(subjects),
                   advice_on_less_work(comparison, has_unmatched),
                   comparison.basis == Basis::kRun
                       ? " If there are only fewer steps, use --per step."
                       : "")});
}

/// The reasons that rest on times and counts.
std::vector<Reason> decide_on_measurements(const Comparison& comparison,
                                           const ComparisonRequest& request,
                                           const std::vector<Reason>& doubts) {
  std::vector<Reason> reasons;
  if (request.fail_if_slower_percent || !request.expectations.empty()) {
    add_less_work(comparison, reasons);
  }
  for (const Expectation& expectation : request.expectations) {
    for (const KernelPair* pair : subjects_of(comparison, request)) {
      reasons.push_back(expectation.evaluate(*pair, comparison.workload));
    }
  }
  if (request.fail_if_slower_percent) {
    std::ranges::move(decide_on_gate(comparison, *request.fail_if_slower_percent),
                      std::back_inserter(reasons));
  }
  add_unmatched(comparison, request, reasons);

  // A run that is cut short looks faster, and makes the other look slower.

  if (doubts.empty()) return reasons;
  std::erase_if(reasons, [](const Reason& reason) {
    return reason.kind == ReasonKind::kWork || reason.answer == Answer::kAccept;
  });
  for (Reason& reason : reasons) {
    if (reason.answer != Answer::kReject) continue;
    reason.answer = Answer::kInconclusive;
    reason.message += " That is not enough to reject the change, for the reason above.";
  }
  reasons.insert(reasons.begin(), doubts.begin(), doubts.end());
  return reasons;
}

}  // namespace

std::optional<Decision> decide(const Comparison& comparison, const ComparisonRequest& request,
                               const std::vector<Reason>& doubts) {
  std::vector<Reason> reasons = decide_on_validations(*comparison.workload.after);
  const auto accepts = [](const Reason& reason) { return reason.answer == Answer::kAccept; };
  // Wrong results are rejected even if no decision was asked for.
  if (!request.asks_for_decision() && std::ranges::all_of(reasons, accepts)) return std::nullopt;
  if (request.check) reasons.push_back(decide_on_check(*request.check));

  // A kernel whose shapes all changed has no pair, and still a total that the gate can judge.
  const auto is_judged = [&](const TotalChange& kernel) {
    return kernel.is_in_both() && !kernel.minor && request.expectations.empty();
  };
  if (subjects_of(comparison, request).empty() &&
      std::ranges::none_of(comparison.kernels, is_judged)) {
    reasons.push_back({ReasonKind::kPairing, Answer::kInconclusive,
                       "No kernel that matters is paired, so there is nothing to judge."});
  }
  if (request.asks_for_decision()) {
    std::ranges::move(decide_on_measurements(comparison, request, doubts),
                      std::back_inserter(reasons));
  }
  const Answer answer = std::ranges::max(reasons, {}, &Reason::answer).answer;
  return Decision{answer, std::move(reasons)};
}

}  // namespace ridge::analysis
