#include "view/first_screen.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/ranges.h"
#include "base/text.h"
#include "view/program.h"
#include "view/timeline.h"
#include "view/verdict.h"
#include "view/workload.h"

namespace ridge::view {
namespace {

NoteList some_notes(const WorkloadReport& workload, size_t most) {
  const KernelReport& top = workload.kernels.front();
  std::vector<std::string> messages;
  for (const Note& note : own_notes(workload)) messages.push_back(note.message);
  for (const Note& note : top.notes) {
    messages.push_back(fmt::format("Kernel {}: {}", top.index, note.message));
  }
  if (const size_t all = messages.size(); all > most) {
    messages.resize(most);
    messages.push_back(count_of(all - most, "more note") + " on the data; -b 0 shows all.");
  }
  return {std::move(messages)};
}

/// Two notes, each cut to its gist, and a line on the rest leave room for the operators.
NoteList brief_notes(const WorkloadReport& workload, size_t most) {
  const Notes notes = own_notes(workload);
  NoteList list;
  bool is_cut = false;
  for (const Note& note : at_most(std::min<size_t>(most, 2), notes)) {
    const size_t end = std::min(note.message.find(". "), note.message.find(" ("));
    is_cut |= end != std::string::npos;
    list.messages.push_back(end == std::string::npos ? note.message
                                                     : note.message.substr(0, end) + '.');
  }
  if (is_cut || notes.size() > list.messages.size()) {
    list.messages.push_back(notes.size() == 1
                                ? "-b 0 shows this note in full."
                                : fmt::format("-b 0 shows all {} notes in full.", notes.size()));
  }
  return list;
}

/// A user who asks for more rows than usual gets them, whatever the budget.
size_t rows_within(const Options& options, size_t most) {
  const size_t asked = options.listed_kernels;
  return asked > kKernelsOnFirstScreen ? asked : std::min(asked, most);
}

Section longest_kernels(const WorkloadReport& workload, const Options& options, size_t most) {
  const auto kernels = at_most(rows_within(options, most), workload.kernels);
  Table list = kernel_list(workload, kernels, options.numbers);
  // The verdict below is about the first, whose number and name therefore stand out.
  for (Cell& cell : std::span(list.rows.front().cells).first(2)) cell.tone = Tone::kStrong;
  Section section = table_section("", "", std::move(list));
  add_kernels_left_out(section, workload, kernels.size());
  return section;
}

}  // namespace

Document first_screen(const WorkloadReport& workload, const Options& options, ScreenBudget budget) {
  const bool shows_operators = !options.is_about_kernels && is_told_by_operators(workload);
  Document document = {workload_heading(workload).add(
      shows_operators ? brief_notes(workload, budget.notes) : some_notes(workload, budget.notes))};
  append(document, step_summary(workload, options.numbers));
  if (workload.timeline) document.push_back(timeline_summary(*workload.timeline, budget.steps));
  if (shows_operators) {
    document.push_back(
        costliest_operators(workload, options.numbers, rows_within(options, budget.kernels)));
    append(document, program_advice(workload, options.numbers, budget.steps));
    if (!workload.program->findings.empty()) return document;
  } else {
    document.push_back(longest_kernels(workload, options, budget.kernels));
  }
  append(document, verdict(workload, workload.kernels.front(), options.numbers, budget.steps));
  return document;
}

}  // namespace ridge::view
