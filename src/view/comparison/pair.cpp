#include "view/comparison/pair.h"

#include <fmt/core.h>

#include <cmath>

#include "base/number_text.h"
#include "base/ranges.h"
#include "base/text.h"
#include "view/comparison/side_by_side.h"
#include "view/source/cost_changes.h"

namespace ridge::view {
namespace {

// This many fit one screen. The JSON has all.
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

void add_clock(Section& section, const ClockChange& clock) {
  if (std::abs(clock.mhz.after / clock.mhz.before - 1) < kLeastClockChange) return;
  section.say(fmt::format(
      "The clock went from {} to {} MHz; scaled to equal clocks, the speed-up is {}x.",
      brief(clock.mhz.before), brief(clock.mhz.after), ratio_text(clock.speedup_at_equal_clock)));
}

void add_limits(Section& section, const Box<Verdict>& before, const Box<Verdict>& after) {
  if (!before || !after || (!before->names_a_limit() && !after->names_a_limit())) return;
  section.say(fmt::format("Limit before: {}. After: {}.", before->summary, after->summary));
}

void add_moved(Section& section, const KernelPair& pair, const SideBySide& tables) {
  size_t in_both = 0;
  std::vector<std::string> in_one;
  for (const MetricChange& change : pair.watched) {
    const auto& [before, after] = change.measurement;
    if (before.has_value() && after.has_value()) ++in_both;
    if (before.has_value() != after.has_value()) in_one.push_back(change.quantity->key);
  }
  if (!pair.moved.empty()) {
    section.add(tables.brief_table("Metrics that changed most", at_most(kMostMetrics, pair.moved)));
  } else if (in_both > 0) {
    section.remark(fmt::format("None of {} moved", count_of(in_both, "main metric")),
                   "--all shows every table");
  }
  if (!in_one.empty()) {
    section.remark(
        fmt::format("Not compared, since only one run has a value: {}.", list_some(in_one)));
  }
}

void add_on_one_chip(Section& section, const KernelPair& pair, const SideBySide& tables,
                     Vendor vendor) {
  for (const Note& note : pair.notes) section.say(note.message);
  if (pair.clock) add_clock(section, *pair.clock);
  add_limits(section, pair.kernel.before->verdict, pair.kernel.after->verdict);
  add_moved(section, pair, tables);
  if (pair.source) add_cost_changes(section, *pair.source, vendor);
}

/// Launches on two chips differ as a matter of course, so the notes on that come last.
void add_between_chips(Section& section, const KernelPair& pair, const SideBySide& tables) {
  const auto is_on_work = [](const Note& note) { return note.code == NoteCode::work_differs; };
  for (const Note& note : pair.notes) {
    if (is_on_work(note)) section.say(note.message);
  }
  add_limits(section, pair.kernel.before->verdict, pair.kernel.after->verdict);
  if (!pair.work.empty()) {
    section.add(Break()).add(tables.brief_table("Work of a dispatch", pair.work));
    tables.explain_blanks(pair.work, section);
  }
  if (!pair.roofs.empty()) section.add(Break()).add(tables.roofs(at_most(kMostRoofs, pair.roofs)));
  if (!pair.notes.empty()) section.add(Break());
  for (const Note& note : pair.notes) {
    if (!is_on_work(note)) section.remark(note.message);
  }
}

}  // namespace

Section unpaired_notice() {
  return Section{.is_flush = true}.say("Nothing in the baseline is paired with this kernel.",
                                       Tone::kWarning);
}

Status outcome_status(Outcome outcome) {
  const std::string word(to_string(outcome));
  if (outcome == Outcome::kFaster) return {word, Tone::kGood, word};
  if (outcome == Outcome::kSlower) return {word, Tone::kBad, word};
  return {word, outcome == Outcome::kInconclusive ? Tone::kMuted : Tone::kPlain, word};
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
    if (!contains(before, note)) notes.push_back({note.code, "After: " + note.message});
  }
  return notes;
}

Document pair_details(const Comparison& comparison, const KernelPair& pair,
                      const NumberFormat& numbers) {
  const SideBySide tables(comparison, numbers);
  Section section{
      .title = pair.title(), .rank = Rank::kName, .status = outcome_status(pair.time.outcome)};
  section.say(time_sentence(pair.time));
  if (comparison.same_chip) {
    add_on_one_chip(section, pair, tables, comparison.workload.after->device.vendor);
  } else {
    add_between_chips(section, pair, tables);
  }
  if (!pair.is_measured()) {
    section.remark("Its metrics were not compared, since thousands of shapes took more time",
                   "-b 2 compares those of every shape");
  }
  section.warn(notes_of_both(pair.kernel.before->notes, pair.kernel.after->notes));
  Document document = {std::move(section)};
  for (const TableChange& table : pair.tables) document.push_back(tables.table(table));
  return document;
}

}  // namespace ridge::view
