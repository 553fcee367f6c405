#include "output/text/pair_text.h"

#include <fmt/core.h>

#include <cmath>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "output/text/workload_text.h"

namespace ridge {
namespace {

// What fits one screen. The JSON has all.
constexpr size_t kMostMetrics = 6;
constexpr size_t kMostRoofs = 4;
/// A clock that changed by less than this is not worth a line.
constexpr double kLeastClockChange = 0.01;

std::string time_sentence(const TimeChange& time) {
  const Speedup& speedup = time.speedup;
  if (time.outcome == Outcome::kInconclusive) return time.doubt;
  if (time.outcome == Outcome::kFaster) {
    return fmt::format("It runs {} to {} times as fast.", ratio_text(speedup.low),
                       ratio_text(speedup.high));
  }
  return fmt::format("Its time changed by {} to {}.", time_change_text(speedup.high),
                     time_change_text(speedup.low));
}

void draw_clock(Page& page, const ClockChange& clock) {
  if (std::abs(clock.mhz.after / clock.mhz.before - 1) < kLeastClockChange) return;
  page.paragraph(
      "  ",
      fmt::format("The clock went from {} to {} MHz; scaled to equal clocks, the speed-up is {}x.",
                  brief(clock.mhz.before), brief(clock.mhz.after),
                  ratio_text(clock.speedup_at_equal_clock)));
}

void draw_limits(Page& page, const std::optional<Verdict>& before,
                 const std::optional<Verdict>& after) {
  if (!before || !after || (!before->names_a_limit() && !after->names_a_limit())) return;
  page.paragraph("  ",
                 fmt::format("Limit before: {}. After: {}.", before->summary, after->summary));
}

void draw_moved(Page& page, const KernelPair& pair, const SideBySide& tables) {
  size_t in_both = 0;
  std::vector<std::string> in_one;
  for (const MetricChange& change : pair.watched) {
    const auto& [before, after] = change.measurement;
    if (before.has_value() && after.has_value()) ++in_both;
    if (before.has_value() != after.has_value()) in_one.push_back(change.quantity->key);
  }
  tables.draw_brief("Moved most", at_most(kMostMetrics, pair.moved));
  if (pair.moved.empty() && in_both > 0) {
    page.pad(2).line(fmt::format("None of {} moved.", count_of(in_both, "watched metric")));
  }
  if (!in_one.empty()) {
    page.remark(fmt::format("Known in only one run: {}.", list_some(in_one)));
  }
}

void draw_on_one_chip(Page& page, const KernelPair& pair, const SideBySide& tables) {
  for (const Note& note : pair.notes) page.paragraph("  ", note.message);
  if (pair.clock) draw_clock(page, *pair.clock);
  draw_limits(page, pair.kernel.before->verdict, pair.kernel.after->verdict);
  draw_moved(page, pair, tables);
}

/// Launches on two chips differ as a matter of course, so the notes on that come last.
void draw_between_chips(Page& page, const KernelPair& pair, const SideBySide& tables) {
  const auto is_on_work = [](const Note& note) { return note.code == NoteCode::work_differs; };
  for (const Note& note : pair.notes) {
    if (is_on_work(note)) page.paragraph("  ", note.message);
  }
  draw_limits(page, pair.kernel.before->verdict, pair.kernel.after->verdict);
  if (!pair.work.empty()) page.end_line();
  tables.draw_brief("Work of a launch", pair.work);
  if (!pair.roofs.empty()) page.end_line();
  tables.draw_roofs(at_most(kMostRoofs, pair.roofs));
  if (!pair.notes.empty()) page.end_line();
  for (const Note& note : pair.notes) {
    if (!is_on_work(note)) page.remark(note.message);
  }
}

}  // namespace

Style outcome_style(Outcome outcome) {
  if (outcome == Outcome::kFaster) return Style::kGood;
  if (outcome == Outcome::kSlower) return Style::kBad;
  return outcome == Outcome::kInconclusive ? Style::kDim : Style::kPlain;
}

std::string ratio_text(double ratio) {
  return ratio >= 0.9 && ratio < 1.1 ? with_decimals(ratio, 3) : brief(ratio);
}

Notes notes_of_both(const Notes& before, const Notes& after) {
  Notes notes;
  for (const Note& note : before) {
    const bool is_shared = contains(after, note);
    notes.push_back({note.code, (is_shared ? "Both: " : "Before: ") + note.message});
  }
  for (const Note& note : after) {
    if (!contains(before, note)) {
      notes.push_back({note.code, "After: " + note.message});
    }
  }
  return notes;
}

void draw_pair(Page& page, const Comparison& comparison, const KernelPair& pair,
               const SideBySide& tables) {
  const std::string outcome = to_upper(to_string(pair.time.outcome));
  page.end_line();
  page.add(elide(printable(pair.title()), page.width() - outcome.size() - 2) + ": ",
           Style::kHeading);
  page.line(outcome, outcome_style(pair.time.outcome));
  page.paragraph("  ", time_sentence(pair.time));
  if (comparison.same_chip) {
    draw_on_one_chip(page, pair, tables);
  } else {
    draw_between_chips(page, pair, tables);
  }
  draw_notes(page, notes_of_both(pair.kernel.before->notes, pair.kernel.after->notes));
  for (const TableChange& table : pair.tables) tables.draw_table(table);
}

}  // namespace ridge
