#include "output/text/first_screen.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <memory>
#include <span>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/text/gain_text.h"
#include "output/text/grid.h"
#include "output/text/kernel_list.h"
#include "output/text/pc_samples_text.h"
#include "output/text/timeline_summary.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

using Align = Grid::Align;

constexpr size_t kMostLines = 45;
constexpr size_t kMostColumns = 100;
constexpr size_t kBarWidth = 20;

/// How much of each part to show.
struct Budget {
  size_t kernels;
  size_t steps;
  size_t notes;
};

/// From the fullest. The last fits whatever the report holds, if rules keep to a few lines each.
constexpr auto kBudgets = std::to_array<Budget>(
    {{kKernelsOnFirstScreen, 3, 6}, {5, 3, 4}, {4, 2, 4}, {3, 2, 3}, {3, 1, 2}, {1, 1, 0}});

/// A recorded selection is someone else's text, so it is offered for pasting only if it is plain.
std::string tables_hint(const DeviceReport& device) {
  constexpr size_t kLongestSelection = 50;
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == ' ' || c == '.' || c == '_' || c == '*';
  };
  for (const auto& [name, value] : device.fields) {
    if (name != "selection") continue;
    if (value.size() > kLongestSelection || !std::ranges::all_of(value, is_plain)) break;
    std::string hint = "-b";
    for (const std::string_view word : split(value, ' ')) {
      hint += fmt::format(" {0}{1}{0}", word.find('*') == std::string_view::npos ? "" : "'", word);
    }
    return hint + " for what was collected";
  }
  return "-b 2 or --all for tables";
}

std::vector<std::string> more_to_see(const WorkloadReport& workload) {
  std::vector<std::string> hints;
  if (workload.has_counters) hints = {"-k N for another kernel", tables_hint(workload.device)};
  if (workload.timeline) hints.emplace_back("-b timeline");
  if (workload.pc_samples) hints.emplace_back("-b 21 for all samples");
  if (workload.timeline && !workload.timeline->markers.empty()) {
    hints.emplace_back("--group-by marker");
  }
  if (workload.has_counters) hints.emplace_back("ridge explain KEY");
  hints.emplace_back("ridge compare A B");
  return hints;
}

class FirstScreen {
 public:
  FirstScreen(const WorkloadReport& workload, const TextOptions& options, Budget budget)
      : workload_(workload),
        options_(options),
        budget_(budget),
        page_({std::min(options.terminal.width, kMostColumns), options.terminal.color}) {}

  std::string draw() && {
    const KernelReport& top = workload_.kernels.front();
    draw_heading(page_, workload_);
    draw_some_notes(top);
    if (workload_.timeline) draw_timeline_summary(page_, *workload_.timeline, budget_.steps);
    draw_kernels();
    draw_kernel(top);
    page_.end_line();
    draw_hints();
    return page_.text();
  }

  std::string draw_only(const KernelReport& kernel) && {
    draw_kernel(kernel);
    return page_.text();
  }

 private:
  void draw_kernel(const KernelReport& kernel) {
    if (kernel.verdict && workload_.has_counters) {
      draw_verdict(kernel, *kernel.verdict);
      draw_units(*kernel.verdict);
      draw_facts(kernel, *kernel.verdict);
    }
    if (workload_.pc_samples) draw_hot_spots(page_, *workload_.pc_samples, kernel, budget_.steps);
    if (kernel.verdict) draw_steps(*kernel.verdict);
  }

  /// Lines break between hints, so that each can be copied.
  void draw_hints() {
    constexpr std::string_view kLead = "More   ";
    std::vector<std::string> lines;
    for (const std::string& hint : more_to_see(workload_)) {
      const std::string longer = lines.empty() ? "" : lines.back() + " | " + hint;
      if (lines.empty() || kLead.size() + longer.size() > page_.width()) {
        lines.push_back(hint);
      } else {
        lines.back() = longer;
      }
    }
    const std::string indent(kLead.size(), ' ');
    for (const std::string& line : lines) {
      page_.paragraph(&line == lines.data() ? kLead : indent, line, Style::kDim);
    }
  }

  void draw_some_notes(const KernelReport& top) {
    Notes notes = own_notes(workload_);
    for (const Note& note : top.notes) {
      notes.push_back({note.code, fmt::format("Kernel {}: {}", top.index, note.message)});
    }
    const size_t hidden = notes.size() - std::min(notes.size(), budget_.notes);
    notes.resize(notes.size() - hidden);
    if (hidden > 0) {
      notes.push_back({{}, count_of(hidden, "more note") + " on the data; -b 0 shows all."});
    }
    draw_notes(page_, notes);
  }

  void draw_kernels() {
    const size_t wanted = options_.listed_kernels > kKernelsOnFirstScreen
                              ? options_.listed_kernels
                              : std::min(options_.listed_kernels, budget_.kernels);
    const auto kernels = at_most(wanted, workload_.kernels);
    page_.end_line();
    draw_kernel_list(page_, workload_, kernels, options_.numbers, kernels.data());
    draw_kernels_left_out(page_, workload_, kernels.size());
  }

  void draw_verdict(const KernelReport& kernel, const Verdict& verdict) {
    const std::string title = ": " + to_upper(verdict.title);
    const std::string confidence =
        verdict.names_a_limit() ? "   confidence: " + std::string(to_string(verdict.confidence))
                                : "";
    const size_t room = page_.width() - std::min(page_.width(), title.size() + confidence.size());
    page_.end_line();
    page_.add(elide(printable(kernel.label()), std::max<size_t>(room, 16)) + title,
              Style::kHeading);
    page_.line(confidence);
    if (!verdict.evidence.empty()) page_.paragraph("  ", verdict.evidence);
    if (!verdict.doubts.empty()) {
      page_.remark("Not high confidence: " + join(verdict.doubts, "; ") + '.');
    }
  }

  void draw_units(const Verdict& verdict) {
    if (std::isnan(verdict.units.front().percent)) return;
    Grid grid({{""}, {""}, {"", Align::kRight}, {"", Align::kElastic}});
    for (const UnitLoad& unit : verdict.units) {
      grid.add(unit.label);
      if (std::isnan(unit.percent)) {
        grid.add(to_string(unit.missing), Style::kDim).add("").add("");
        continue;
      }
      const auto filled =
          static_cast<size_t>(std::lround(std::min(unit.percent, 100.0) / 100 * kBarWidth));
      const bool is_busy = &unit == verdict.units.data() && unit.percent >= 50;
      grid.add(std::string(filled, '#') + std::string(kBarWidth - filled, '.'),
               is_busy ? Style::kWarning : Style::kPlain);
      grid.add(with_decimals(unit.percent, 0) + '%').add(unit.detail, Style::kDim);
    }
    page_.end_line();
    grid.draw(page_);
  }

  void draw_facts(const KernelReport& kernel, const Verdict& verdict) {
    auto facts = verdict.facts;
    if (kernel.durations && kernel.durations->dispatches > 1) {
      facts.emplace_back("Timing",
                         fmt::format("{} to {}", options_.numbers.duration(kernel.durations->min),
                                     options_.numbers.duration(kernel.durations->max)));
    }
    if (const auto& imbalance =
            kernel.rank_imbalance ? kernel.rank_imbalance : kernel.gpu_imbalance) {
      facts.emplace_back("Spread",
                         fmt::format("{} takes {} times the mean of {}", imbalance->slowest,
                                     with_decimals(imbalance->ratio, 2), imbalance->members));
    }
    if (std::string how = kernel.counting.description(); !how.empty()) {
      facts.emplace_back("Counted", std::move(how));
    }
    if (!facts.empty()) page_.end_line();
    for (const auto& [label, text] : facts) page_.paragraph(fmt::format("  {:<8}", label), text);
  }

  void draw_steps(const Verdict& verdict) {
    const bool lacks_counters = !verdict.to_collect.empty();
    const bool is_early = workload_.timeline && workload_.timeline->verdict.kernels_can_wait();
    // What a trace alone shows of a kernel is slight beside an idle GPU.
    const bool is_slight = is_early && !workload_.has_counters;
    if ((verdict.findings.empty() || is_slight) && !lacks_counters) return;
    page_.end_line();
    const bool has_bound = std::ranges::any_of(
        verdict.findings, [](const Finding& f) { return f.max_speedup <= kUsefulBound; });
    if (has_bound) {
      page_.paragraph("Next   ",
                      "Gains do not add up, and assume this clock unless the step is to raise it.");
    } else {
      page_.line("Next", Style::kBold);
    }
    size_t number = 0;
    if (lacks_counters) {
      page_.line(fmt::format("  {}. {} the counters that a verdict needs:", ++number,
                             is_early ? "After the steps above, collect" : "Collect"));
      page_.command("     ", collect_command(workload_, verdict));
    }
    if (is_slight) return;
    for (const Finding& finding : verdict.findings) {
      if (number >= budget_.steps) {
        const auto left = static_cast<size_t>(std::to_address(verdict.findings.end()) - &finding);
        page_.remark("and " + count_of(left, "more step") + " in --output-format json");
        break;
      }
      page_.paragraph(fmt::format("  {}. ", ++number), finding.remedy + ' ' + finding.evidence);
      const std::string check = finding.check.empty() ? "" : " It worked if " + finding.check + '.';
      page_.paragraph("     ", gain_text(finding) + check, Style::kDim);
    }
  }

  const WorkloadReport& workload_;
  const TextOptions& options_;
  Budget budget_;
  Page page_;
};

}  // namespace

std::string verdict_text(const WorkloadReport& workload, const KernelReport& kernel,
                         const TextOptions& options) {
  const size_t findings = kernel.verdict ? kernel.verdict->findings.size() : 0;
  // Collecting more counters may be one more step.
  const Budget every_step{.steps = std::max(findings + 1, kBudgets.front().steps)};
  return FirstScreen(workload, options, every_step).draw_only(kernel);
}

std::string first_screen_text(const WorkloadReport& workload, const TextOptions& options) {
  const size_t asked_for = std::min(options.listed_kernels, workload.kernels.size());
  const size_t most_lines =
      kMostLines + (options.listed_kernels > kKernelsOnFirstScreen ? asked_for : 0);
  std::string text;
  for (const Budget& budget : kBudgets) {
    text = FirstScreen(workload, options, budget).draw();
    if (static_cast<size_t>(std::ranges::count(text, '\n')) <= most_lines) break;
  }
  return text;
}

}  // namespace ridge
