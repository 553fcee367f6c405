#include "analysis/analysis.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "analysis/comparison/work.h"
#include "analysis/counting.h"
#include "analysis/metrics/binder.h"
#include "analysis/metrics/layout.h"
#include "analysis/metrics/slice.h"
#include "analysis/roofline/measured_roofs.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/number_text.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "import/ranks.h"

namespace ridge::analysis {

Analysis::Analysis(const Device& device, const Query& query, const Overrides& overrides,
                   const Catalog& catalog)
    : query_(query),
      overrides_(overrides),
      recorded_device_(device),
      device_(check_device(device, catalog, overrides)),
      selection_(select_metrics(device_.chip, query.metrics)),
      quantities_(device_.chip, query.details.skips_spreads),
      checks_(device_.chip, quantities_),
      entries_(query),
      timeline_(query, device_) {
  if (selection_.has_block(BlockRole::kRoofline)) {
    roofline_.emplace(device_.chip, query.metrics, quantities_);
  }
  if (query.details.verdicts) rules_.emplace(device_, quantities_);
  const bool wants_program = query.details.verdicts || selection_.has_block(BlockRole::kOperators);
  if (wants_program && !query.details.skips_timeline) {
    program_.emplace(query.selection, device_, quantities_);
  }
  if (rules_ && !query.metrics.normalization.divisor.empty()) {
    measure_work_per_dispatch(device_.chip, quantities_);
  }
  report_.device = device_.report();
}

import::CounterFilter Analysis::needed_counters() const {
  if (selection_.every_counter) return [](std::string_view) { return true; };
  Quantities quantities = quantities_;
  const Contents any{1, {selection_.counters.begin(), selection_.counters.end()}};
  lay_out(selection_, any, query_.metrics.normalization, quantities);
  auto keys = quantities.counter_keys();
  // An accumulator is checked against its level counter.
  for (const std::string& key : std::vector(keys.begin(), keys.end())) {
    if (key.ends_with(kAccumulatorSuffix)) keys.insert(key.substr(0, key.rfind('_')));
  }
  return [&chip = device_.chip, keys = std::move(keys)](std::string_view name) {
    return keys.contains(chip.counter_key(split_channel(name).first));
  };
}

/// Quantities that earlier recordings were measured for keep their places.
void Analysis::lay_out_rows(const Recording& recording, const CounterIndex& counters,
                            const Binder& binder) {
  Contents contents{.channels = counters.channels()};
  report_.omits_missing =
      query_.metrics.every_block && query_.metrics.blocks.empty() && !report_.has_counters;
  if (report_.omits_missing && !query_.metrics.whole_tables) {
    contents.has_row = [&](const Metric& metric) {
      return binder.bind({.op = Op::kMetric, .name = metric.key()}).missing == Missing::kNo;
    };
  }
  if (selection_.every_counter || (query_.metrics.every_block && recording.hand_picked_counters)) {
    contents.counters = counters.names();
  }
  for (const std::string& name : selection_.counters) {
    if (counters.find(name) == nullptr && counters.find(name, 0) == nullptr) {
      throw UsageError("'{}' is no block or metric, nor a counter of this workload", name);
    }
    if (!contains(contents.counters, name)) contents.counters.emplace_back(name);
  }
  report_.blocks = lay_out(selection_, contents, query_.metrics.normalization, quantities_);
  for (const Quantity& quantity : std::span(quantities_.all()).subspan(accumulators_.size())) {
    accumulators_.emplace_back(quantity.detail);
    report_.quantities.push_back(quantity.info);
  }
}

/// Otherwise the system would end the program without a word once the memory is used.
void Analysis::check_memory(size_t entries) const {
  constexpr size_t kBytesOfVerdict = 3000;
  constexpr size_t kFewEntries = 10'000;
  const size_t needed =
      entries * (accumulators_.size() * sizeof(Measurement) + (rules_ ? kBytesOfVerdict : 0));
  if (entries <= kFewEntries || needed <= available_memory()) return;
  throw InputError(
      "the metrics of {} kernels, shapes or dispatches need about {} of memory, and only {} is "
      "free. Select fewer with -d, or fewer metrics with -b",
      brief(static_cast<double>(entries)), brief_bytes(static_cast<double>(needed)),
      brief_bytes(static_cast<double>(available_memory())));
}

void Analysis::check_same_gpu(const Recording& recording) const {
  const auto clock = [](const Device& device) {
    return find_fact(device.facts, "clock_mhz").value_or(kAbsent);
  };
  const bool clocks_differ = std::islessgreater(clock(recording.device), clock(recorded_device_));
  if (recording.device.kind() == recorded_device_.kind() && !clocks_differ) return;
  throw InputError("rank {} ran on another kind of GPU than the first; analyse each kind apart",
                   recording.rank.value_or(0));
}

/// Ranks mostly share their faults, so each kind is told once.
void Analysis::add_notes(const Notes& notes, const Recording& recording) {
  for (const Note& note : notes) {
    if (recordings_ > 0 && has_note(report_.notes, note.code)) continue;
    report_.notes.push_back(note);
    if (recording.rank && note.code != NoteCode::rank_missing) {
      report_.notes.back().message.insert(0, fmt::format("Rank {}: ", *recording.rank));
    }
  }
}

void Analysis::measure(const Recording& recording, std::span<const uint32_t> entry_of_dispatch,
                       const std::function<void()>& on_laid_out,
                       const OnAccumulated& on_accumulated) {
  check_same_gpu(recording);
  const CounterIndex counters(recording, device_.chip);
  const Binder binder(device_, counters);
  // The first recording decides the rows, unless only a later one has counters.
  if (recordings_ == 0 || (report_.omits_missing && report_.has_counters)) {
    lay_out_rows(recording, counters, binder);
  }
  on_laid_out();
  add_notes(recording.notes, recording);
  const auto is_needed = [this](std::string_view name) { return needed_counters()(name); };
  add_notes(check_counters(recording, counters, device_, is_needed), recording);

  const Slice slice(recording, counters, registers_.add(recording.shapes), entry_of_dispatch);
  compare_passes(slice, counters, device_.chip, disagreements_);
  survey_counting(slice, counters, countings_);
  tbb::enumerable_thread_specific<MetricAccumulator::Workspace> workspaces;
  std::atomic<bool> all_fit = true;
  parallel_for(accumulators_.size(), [&](size_t i) {
    const Quantity& quantity = quantities_.all()[i];
    const BoundFormula formula = binder.bind(quantity.expression, quantity.info.channel);
    if (!accumulators_[i].add(formula, slice, workspaces.local())) all_fit = false;
    on_accumulated(i);
  });
  if (!all_fit) {
    add_notes({{NoteCode::ranks_differ,
                "It has other counters than earlier ranks, and is left out of the "
                "metrics that need those."}},
              recording);
  }
  ++recordings_;
  ranks_.insert(recording.rank);
}

std::vector<uint32_t> Analysis::enter(const Recording& recording) {
  // What is doubtful about the device matters only to counters.
  if (!recording.passes.empty() && !std::exchange(report_.has_counters, true)) {
    report_.notes.insert(report_.notes.begin(), device_.notes.begin(), device_.notes.end());
  }
  samples_.add(recording.listings);
  TimedWork timed;
  DispatchMarkers labels = timeline_.add(recording, timed);
  const LaunchChoice choice(recording, timed, query_.selection);
  if (query_.selection.group_by.operators) {
    labels = operators_as_markers(recording.operators, device_.chip.definitions().program);
  }
  std::vector<uint32_t> entry_of_dispatch = entries_.add(recording, labels, choice);
  if (program_) program_->add(recording, choice, entry_of_dispatch);
  return entry_of_dispatch;
}

size_t Analysis::most_measured() const {
  // The kernels of a large model are fewer than this.
  constexpr size_t kMostOfOperators = 500;
  const bool judges_operators = query_.details.judges_operators && report_.has_counters &&
                                program_ && program_->has_operators();
  return std::max(query_.selection.top, judges_operators ? kMostOfOperators : 0);
}

void Analysis::check_named_blocks() const {
  if (query_.metrics.every_block) return;
  if (selection_.has_block(BlockRole::kTimeline) && !report_.timeline) {
    throw UsageError(
        "the workload has no timeline: counting and sampling disturb it. Record one with "
        "ridge trace");
  }
  if (selection_.has_block(BlockRole::kOperators) && program_ && !program_->has_operators()) {
    throw UsageError("{}", kNoOperators);
  }
  if (selection_.has_block(BlockRole::kPcSamples) && !report_.pc_samples) {
    throw UsageError(
        "the workload has no PC samples; collect them with ridge profile --pc-sampling");
  }
}

std::vector<size_t> Analysis::list_kernels(const KernelNames& names) {
  report_.timeline = std::move(timeline_).finish(names);
  report_.pc_samples = samples_.finish(query_, names, device_.chip);
  check_named_blocks();
  return std::move(entries_).finish(names, report_);
}

void Analysis::add(const Recording& recording) {
  measure(recording, enter(recording), [] {}, [](size_t) {});
  sources_.add(recording.listings);
}

WorkloadReport Analysis::finish(const Recording& last) && {
  std::vector<uint32_t> entry_of_dispatch = enter(last);
  const KernelNames names = entries_.rank_kernels(overrides_);
  std::vector<size_t> entries = list_kernels(names);
  entries.resize(std::min(entries.size(), most_measured()));
  const std::span kernels = std::span(report_.kernels).first(entries.size());

  // Only now is it known which entries are wanted.
  const std::set<size_t> wanted(entries.begin(), entries.end());
  std::ranges::replace_if(
      entry_of_dispatch, [&](uint32_t entry) { return !wanted.contains(entry); }, kNoRow);

  const auto make_room = [&] {
    check_memory(kernels.size());
    for (KernelReport& kernel : kernels) {
      kernel.measurements.resize(accumulators_.size());
      if (query_.details.inputs) kernel.inputs.resize(accumulators_.size());
    }
    if (query_.details.overall && !kernels.empty()) {
      report_.overall.emplace().measurements.resize(accumulators_.size());
    }
  };
  const auto hand_over = [&](size_t quantity) {
    // Taken out, so that the sums of all quantities are never in memory together.
    MetricAccumulator accumulator = std::move(accumulators_[quantity]);
    const std::vector<Measurement> measurements = accumulator.finish(entries);
    for (size_t i = 0; i < kernels.size(); ++i) {
      kernels[i].measurements[quantity] = measurements[i];
      if (query_.details.inputs) kernels[i].inputs[quantity] = accumulator.input_means(entries[i]);
    }
    if (report_.overall) {
      const size_t pool = accumulator.pool(entries);
      report_.overall->measurements[quantity] = accumulator.finish({&pool, 1}).front();
    }
    accumulator.describe(report_.quantities[quantity]);
  };
  measure(last, entry_of_dispatch, make_room, hand_over);

  registers_.finish(report_);
  std::move(sources_).finish(last.listings, names, report_);
  // A verdict has the same notes whether or not a front end draws the roofline beside it.
  note_rejected_roofs(device_, rules_ || roofline_, report_);
  if (roofline_) report_.roofs = roofline_->roofs(report_);
  parallel_for(kernels.size(), [&](size_t i) {
    const auto found = disagreements_.find(entries[i]);
    const Disagreement disagreement =
        found == disagreements_.end() ? Disagreement() : found->second;
    kernels[i].counting = countings_.at(entries[i]);
    checks_.check(kernels[i], disagreement);
    if (roofline_) roofline_->place(report_.roofs, kernels[i]);
    if (!rules_) return;
    kernels[i].verdict =
        rules_->judge(kernels[i], report_.source_of(kernels[i]), disagreement.ratio);
  });
  std::ranges::copy(ResultChecks::summarize(kernels), std::back_inserter(report_.notes));
  if (program_) program_->finish(names, entries, report_);
  report_.ranks = ranks_.size();
  return std::move(report_);
}

}  // namespace ridge::analysis
