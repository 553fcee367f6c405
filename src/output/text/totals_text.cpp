#include "output/text/totals_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/number_text.h"
#include "base/text.h"
#include "output/text/grid.h"
#include "output/text/pair_text.h"

namespace ridge {
namespace {

/// What fits one screen. The JSON has all.
constexpr size_t kMostGpus = 4;
/// Slow first launches that change a speed-up by less than this are not worth a word.
constexpr double kLeastWarmUpShare = 0.005;

/// A table with a row for each kernel, shape or GPU.
class TimeTable {
 public:
  TimeTable(std::string subject, const NumberFormat& numbers)
      : grid_({{std::move(subject), Grid::Align::kElastic},
               {.heading = "Calls", .align = Grid::Align::kRight, .spare = true},
               {"Median", Grid::Align::kRight},
               {"Total", Grid::Align::kRight},
               {"Speed-up", Grid::Align::kRight},
               {"95%", Grid::Align::kRight},
               {"Outcome"}}),
        numbers_(numbers) {}

  void add(const TotalChange& total, bool has_changed_launch = false) {
    const auto& [before, after] = total.time.timing;
    const auto [calls_before, calls_after] = total.dispatches;
    grid_.add(total.label);
    grid_.add(calls_before == calls_after ? std::to_string(calls_after)
                                          : fmt::format("{} → {}", calls_before, calls_after));
    grid_.add(std::isnan(before.median) && std::isnan(after.median)
                  ? ""
                  : from_to(before.median, after.median));
    grid_.add(from_to(before.total, after.total));
    add_speedup(total);
    grid_.add(fmt::format("{}{}", to_string(total.time.outcome), has_changed_launch ? "*" : ""),
              outcome_style(total.time.outcome));
    has_changed_launch_ |= has_changed_launch;
  }

  void draw(Page& page) const {
    grid_.draw(page);
    std::vector<std::string> keys;
    if (has_changed_launch_) keys.emplace_back("* The launch changed.");
    if (has_less_work_) keys.emplace_back("† For equal work.");
    if (!keys.empty()) page.remark(join(keys, "  "));
  }

 private:
  /// "191 → 152 us", or "2.18 ms → 202 us".
  std::string from_to(double before, double after) const {
    std::string first = numbers_.duration(before);
    const std::string second = numbers_.duration(after);
    const size_t unit = first.rfind(' ');
    if (!std::isnan(before) && second.ends_with(first.substr(unit))) first.resize(unit);
    return first + " → " + second;
  }

  void add_speedup(const TotalChange& total) {
    const Speedup& speedup = total.time.speedup;
    const Style style = total.time.outcome == Outcome::kInconclusive ? Style::kDim : Style::kBold;
    if (total.less_work) {
      has_less_work_ |= total.speedup_at_equal_work > 0;
      grid_.add(
          total.speedup_at_equal_work > 0 ? ratio_text(total.speedup_at_equal_work) + "x†" : "",
          style);
      grid_.add("");
      return;
    }
    grid_.add(std::isnan(speedup.value) ? "" : ratio_text(speedup.value) + 'x', style);
    const double reach =
        100 * std::max(speedup.high / speedup.value - 1, 1 - speedup.low / speedup.value);
    grid_.add(speedup.has_interval() ? "±" + with_decimals(reach, reach < 10 ? 1 : 0) + '%' : "");
  }

  Grid grid_;
  NumberFormat numbers_;
  bool has_changed_launch_ = false;
  bool has_less_work_ = false;
};

/// How many more there are of each outcome: "3 faster, 9 unchanged".
std::string outcomes_of(std::span<const TotalChange* const> totals) {
  std::map<Outcome, size_t> counts;
  for (const TotalChange* total : totals) ++counts[total->time.outcome];
  std::vector<std::string> parts;
  for (const auto& [outcome, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, to_string(outcome)));
  }
  return join(parts, ", ");
}

std::string basis_text(const Comparison& comparison) {
  return comparison.basis == Basis::kRun ? ""
                                         : fmt::format(", per {}", to_string(comparison.basis));
}

std::string whole_run_text(const TimeChange& time) {
  const Speedup& speedup = time.speedup;
  if (std::isnan(speedup.value)) return time.doubt;
  const bool has_warm_up =
      std::abs(time.speedup_with_warm_up / speedup.value - 1) > kLeastWarmUpShare;
  std::string text = "The time in kernels changed by ";
  if (has_warm_up) {
    text += time_change_text(time.speedup_with_warm_up) + ", or without slow first launches by ";
  }
  text += time_change_text(speedup.value);
  if (speedup.has_interval()) {
    text += fmt::format(" (95% interval: {} to {})", time_change_text(speedup.high),
                        time_change_text(speedup.low));
  }
  return text + ". " + time.doubt;
}

void draw_whole_run(Page& page, const Comparison& comparison) {
  const TimeChange& time = comparison.whole_run->time;
  page.end_line();
  page.add(fmt::format("{}{}: ", comparison.is_filtered ? "Selected launches" : "Whole run",
                       basis_text(comparison)),
           Style::kHeading);
  page.line(to_upper(to_string(time.outcome)), outcome_style(time.outcome));
  page.paragraph("  ", trim(whole_run_text(time)));
  if (comparison.basis == Basis::kStep) {
    page.remark(fmt::format("The steps after are taken to be {} times those before.",
                            brief(comparison.step_ratio)));
  }
}

void draw_gpus(Page& page, const Comparison& comparison, const TextOptions& options) {
  if (comparison.gpus.empty()) return;
  TimeTable table("GPU", options.numbers);
  std::vector<const TotalChange*> rest;
  for (size_t i = 0; i < comparison.gpus.size(); ++i) {
    if (i < kMostGpus) {
      table.add(comparison.gpus[i]);
    } else {
      rest.push_back(&comparison.gpus[i]);
    }
  }
  page.section("Time of Each GPU");
  table.draw(page);
  if (!rest.empty()) page.remark(fmt::format("and {} more ({})", rest.size(), outcomes_of(rest)));
}

bool has_changed_launch(const KernelPair* pair) {
  return has_note(pair->notes, NoteCode::launch_changed);
}

/// The row of one of a kernel's several shapes or groups.
TotalChange row_of(const KernelPair& pair) {
  const auto [before, after] = pair.kernel;
  return {.label = "  " + after->group,
          .dispatches = {before->dispatches, after->dispatches},
          .time = pair.time,
          .less_work = pair.less_work,
          .speedup_at_equal_work = pair.speedup_at_equal_work()};
}

void draw_kernels(Page& page, const Comparison& comparison, const TextOptions& options) {
  std::vector<std::vector<const KernelPair*>> pairs_of(comparison.kernels.size());
  for (const KernelPair& pair : comparison.pairs) pairs_of[pair.kernel_index].push_back(&pair);
  const bool lists_shapes = comparison.pairs.size() <= options.listed_kernels;
  TimeTable table("Kernel", options.numbers);
  size_t listed = 0;
  std::vector<const TotalChange*> rest;
  for (size_t i = 0; i < comparison.kernels.size(); ++i) {
    const TotalChange& kernel = comparison.kernels[i];
    if (!kernel.is_in_both()) continue;
    if (listed++ >= options.listed_kernels) {
      rest.push_back(&kernel);
      continue;
    }
    table.add(kernel, std::ranges::any_of(pairs_of[i], has_changed_launch));
    for (const KernelPair* pair : pairs_of[i]) {
      if (lists_shapes && (pair->one_of_several_shapes || pairs_of[i].size() > 1)) {
        table.add(row_of(*pair), has_changed_launch(pair));
      }
    }
  }
  page.end_line();
  if (listed == 0) return page.line("No kernel is paired.");
  page.add("Time of Each Kernel", Style::kBold);
  page.line(fmt::format("   speed-up of the total{}; unchanged means within {}%",
                        basis_text(comparison), comparison.tolerance_percent),
            Style::kDim);
  table.draw(page);
  if (rest.empty()) return;
  page.remark(fmt::format("and {} more ({}); choose with -k, or raise --max-stat-num", rest.size(),
                          outcomes_of(rest)));
}

}  // namespace

void draw_totals(Page& page, const Comparison& comparison, const TextOptions& options) {
  if (comparison.whole_run) draw_whole_run(page, comparison);
  draw_gpus(page, comparison, options);
  draw_kernels(page, comparison, options);
}

}  // namespace ridge
