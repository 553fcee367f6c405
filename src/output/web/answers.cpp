#include "output/web/answers.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <tuple>

#include "base/error.h"
#include "base/parallel.h"
#include "base/ranges.h"
#include "output/web/api_request.h"
#include "view/comparison/comparison.h"
#include "view/comparison/pair.h"
#include "view/comparison/side_by_side.h"
#include "view/machine.h"
#include "view/memory_chart.h"
#include "view/metrics.h"
#include "view/program.h"
#include "view/roofline/plot.h"
#include "view/roofline/roofline.h"
#include "view/samples.h"
#include "view/source/cost_changes.h"
#include "view/timeline.h"
#include "view/verdict.h"
#include "view/workload.h"

namespace ridge::output {
namespace {

constexpr view::NumberFormat kPageNumbers{.is_fitted = true};
constexpr size_t kListedTimelineRows = 100;
constexpr size_t kListedDispatches = 500;

ListedEntry listed_entry(const WorkloadReport& workload, const KernelReport& kernel) {
  ListedEntry entry{.id = kernel.id,
                    .index = kernel.index,
                    .label = kernel.label(),
                    .name = kernel.name,
                    .short_name = kernel.short_name,
                    .heading = view::kernel_heading(kernel),
                    .verdict = view::verdict(workload, kernel, kPageNumbers),
                    .has_listing = workload.source_of(kernel) != nullptr};
  // The heading names the kernel above every view, so the verdict need not name it again.
  if (!entry.verdict.empty() && entry.verdict.front().rank == view::Rank::kName) {
    entry.heading.status = entry.verdict.front().status;
    entry.verdict.front().title.clear();
  }
  return entry;
}

TimelineAnswer timeline_answer(const TimelineReport& timeline) {
  const view::Options options{kPageNumbers, kListedTimelineRows};
  TimelineAnswer answer{.summary = view::timeline_summary(timeline), .busiest = timeline.busiest};
  for (const GpuTimeline& gpu : timeline.gpus) {
    answer.gpus.push_back({gpu.label(), gpu.gpu, gpu.rank, view::missing_from_trace(timeline, gpu),
                           view::timeline_tables(timeline, gpu, options)});
  }
  return answer;
}

std::optional<ProgramAnswer> program_answer(const WorkloadReport& workload) {
  ProgramAnswer answer{view::step_summary(workload, kPageNumbers), workload.steps()};
  if (answer.summary.empty()) return std::nullopt;
  if (workload.operators) {
    answer.sections = view::program(workload, {kPageNumbers});
    answer.sections.erase(answer.sections.begin());
    // A page is read from its top, so the advice comes first.
    std::ranges::stable_partition(answer.sections,
                                  [](auto& section) { return section.id.empty(); });
  }
  return answer;
}

void add_samples(KernelsAnswer& answer, const PcSampleReport& samples) {
  for (const ListedEntry& entry : answer.entries) {
    const std::string index = std::to_string(entry.index);
    if (answer.samples.contains(index)) continue;
    view::Document own = view::kernel_samples(samples, entry.index);
    if (!own.empty()) answer.samples[index] = std::move(own);
  }
  answer.samples_of_no_kernel = view::kernel_samples(samples, std::nullopt);
}

std::set<std::string> row_keys(const view::Document& document) {
  std::set<std::string> keys;
  for (const view::Section& section : document) {
    for (const view::Element& element : section.elements) {
      const auto* table = std::get_if<view::Table>(&element);
      if (table == nullptr) continue;
      for (const view::Row& row : table->rows) keys.insert(row.key);
    }
  }
  return keys;
}

/// A comparison splits each entry by launch shape, which is the last part of an id.
std::string entry_of(const KernelReport& compared, const Grouping& grouping) {
  return grouping.shape ? compared.id : compared.id.substr(0, compared.id.find(".s"));
}

/// Gives the place of the first pair of each of one run's longest entries, which its own list has.
std::vector<size_t> pairs_of_longest(const Comparison& comparison, const Selection& selection,
                                     const KernelReport* Both<const KernelReport*>::* run) {
  struct Entry {
    size_t first_pair = 0;
    double time = 0;
  };
  std::map<std::string, Entry> by_id;
  for (size_t i = 0; i < comparison.pairs.size(); ++i) {
    const KernelReport& kernel = *(comparison.pairs[i].kernel.*run);
    Entry& entry = by_id.try_emplace(entry_of(kernel, selection.group_by), i).first->second;
    if (kernel.durations) entry.time += kernel.durations->total;
  }
  std::vector<Entry> entries = mapped(by_id, [](const auto& one) { return one.second; });
  keep_largest(entries, selection.top, [](const Entry& entry) { return entry.time; });
  return mapped(entries, &Entry::first_pair);
}

ListedPair listed_pair(const Comparison& comparison, size_t place, const Grouping& grouping) {
  const KernelPair& pair = comparison.pairs[place];
  const auto& [before, after] = comparison.workload;
  const auto [first, second] = pair.kernel;
  ListedPair listed{std::to_string(place),
                    first->index,
                    second->index,
                    first->group,
                    entry_of(*first, grouping),
                    entry_of(*second, grouping),
                    view::pair_details(comparison, pair, kPageNumbers),
                    before->source_of(*first) != nullptr && after->source_of(*second) != nullptr};
  if (pair.source) listed.cost_changes = view::all_cost_changes(*pair.source, after->device.vendor);
  return listed;
}

view::PlottedKernel plotted_alone(const KernelReport& entry) {
  return {entry.id, entry.label(), &entry};
}

RooflineAnswer plots_of(std::span<const view::PlottedKernel> kernels, const Only& only,
                        const Roofs& roofs, const Roofs& baseline_roofs = {}) {
  RooflineAnswer answer{view::plotted_types(kernels, roofs)};
  const bool has_it = only && contains(answer.types, *only);
  for (const std::string& type : answer.types) {
    if (has_it ? type != *only : only && !answer.plots.empty()) continue;
    if (auto plot = view::roofline_plot(kernels, type, roofs, baseline_roofs)) {
      answer.plots.push_back(std::move(*plot));
    }
  }
  return answer;
}

void keep_leading(std::vector<DispatchReport>& dispatches, std::string_view order) {
  if (order == "last") std::ranges::reverse(dispatches);
  if (order == "longest" || order == "shortest") {
    const auto rank = [sign = order == "longest" ? -1 : 1](const DispatchReport& one) {
      const bool is_timed = !std::isnan(one.duration);
      return std::tuple(!is_timed, is_timed ? sign * one.duration : 0, one.id);
    };
    const auto leading = at_most(kListedDispatches, dispatches);
    std::ranges::partial_sort(dispatches, dispatches.begin() + std::ssize(leading), {}, rank);
  }
  if (dispatches.size() > kListedDispatches) dispatches.resize(kListedDispatches);
}

}  // namespace

IndexedWorkload indexed(const WorkloadReport& workload, std::vector<int64_t> gpus) {
  IndexedWorkload result{.name = workload.name,
                         .gpus = std::move(gpus),
                         .has_counters = workload.has_counters,
                         .has_timeline = workload.timeline.has_value(),
                         .has_samples = workload.pc_samples.has_value()};
  for (const ReportRow* row : workload.rows()) {
    const QuantityInfo& quantity = workload.quantities[row->quantity];
    result.has_channels |= quantity.channel.has_value();
    if (!result.about.contains(quantity.key)) {
      result.about[quantity.key] = view::metric_summary(quantity);
    }
  }
  return result;
}

IndexAnswer index_answer(std::vector<IndexedWorkload> workloads, const Query& start, Scope scope) {
  IndexAnswer answer{scope, std::move(workloads), filters_of(start).parameters};
  for (const Normalization& one : kNormalizations) answer.normalizations.emplace_back(one.name);
  return answer;
}

std::span<const KernelReport> measured_entries(const WorkloadReport& workload) {
  return {workload.kernels.begin(),
          std::ranges::find_if_not(workload.kernels, &KernelReport::is_measured)};
}

KernelsAnswer kernels_answer(const WorkloadReport& workload) {
  const std::span kernels = measured_entries(workload);
  KernelsAnswer answer{.heading = view::workload_heading(workload).warn(view::own_notes(workload)),
                       .list = view::kernel_list(workload, kernels, kPageNumbers),
                       .selected_entries = workload.kernels.size(),
                       .system = {view::named_system_info(workload.device)}};
  append(answer.system, view::known_roofs(workload.roofs));
  for (const KernelReport& kernel : workload.kernels) answer.selected_kernels.insert(kernel.index);
  answer.entries.resize(kernels.size());
  parallel_for(kernels.size(),
               [&](size_t i) { answer.entries[i] = listed_entry(workload, kernels[i]); });
  if (workload.timeline) answer.timeline = timeline_answer(*workload.timeline);
  answer.program = program_answer(workload);
  if (workload.pc_samples) add_samples(answer, *workload.pc_samples);
  return answer;
}

DispatchesAnswer dispatches_answer(WorkloadReport workload, std::string_view order) {
  if (!contains(kDispatchOrders, order)) throw UsageError("there is no order '{}'", order);
  const bool is_whole = workload.dispatches.size() <= kListedDispatches;
  keep_leading(workload.dispatches, order);
  return {view::leading_dispatches(workload, order, kPageNumbers), is_whole};
}

ExplanationAnswer explanation_answer(const Explanation& explanation) {
  view::Document sections = view::explanation(explanation, kPageNumbers);
  // The index already says what the metric means.
  sections.erase(sections.begin());
  return {std::move(sections)};
}

TablesAnswer tables_answer(const WorkloadReport& workload) {
  const KernelReport& kernel = workload.kernels.front();
  TablesAnswer answer{.heading = view::kernel_heading(kernel),
                      .chart = view::memory_chart(workload, kernel, kPageNumbers)};
  for (const ReportBlock& block : workload.blocks) {
    TableBlock shown{block.id, block.alias, block.title};
    for (const ReportTable& table : block.tables) {
      if (table.per_channel) continue;
      shown.tables.push_back(view::metric_table(workload, kernel, table, {kPageNumbers}));
    }
    if (!shown.tables.empty()) answer.blocks.push_back(std::move(shown));
  }
  return answer;
}

ChannelsAnswer channels_answer(const WorkloadReport& workload) {
  std::vector<ChannelSeries> all;
  for (const ReportRow* row : workload.rows()) {
    const QuantityInfo& quantity = workload.quantities[row->quantity];
    if (!quantity.channel) continue;
    auto series = std::ranges::find(all, quantity.key, &ChannelSeries::key);
    if (series == all.end()) {
      series = all.insert(series, {quantity.key, quantity.name, quantity.unit});
    }
    series->values.push_back(workload.kernels.front().measurements[row->quantity].value);
  }
  return {view::channel_summary(workload, workload.kernels.front()), std::move(all)};
}

SourceAnswer source_answer(const SourceReport& report) {
  const KernelSource& kernel = report.kernels.front();
  return {view::Section().warn(report.notes), view::code_listing(kernel),
          kernel.account.has_value()};
}

ComparisonAnswer comparison_answer(const Comparison& comparison, const Selection& selection) {
  const size_t top = selection.top;
  // A page is read from its top, as a terminal is from its end, so the decision comes first.
  ComparisonAnswer answer{view::decision(comparison)};
  append(answer.summary, view::comparison_summary(comparison, {kPageNumbers, top}));
  std::set<std::string> keys = row_keys(answer.summary);
  // Any kernel that the other views list can be the selected one.
  using Kernels = Both<const KernelReport*>;
  for (const auto run : {&Kernels::before, &Kernels::after}) {
    for (const size_t i : pairs_of_longest(comparison, selection, run)) {
      keys.insert(std::to_string(i));
    }
  }
  std::vector<size_t> listed;
  for (size_t i = 0; i < comparison.pairs.size(); ++i) {
    if (i < top || keys.contains(std::to_string(i))) listed.push_back(i);
  }
  answer.pairs.resize(listed.size());
  parallel_for(listed.size(), [&](size_t i) {
    answer.pairs[i] = listed_pair(comparison, listed[i], selection.group_by);
  });
  return answer;
}

SidesAnswer sides_answer(const Comparison& comparison) {
  const view::SideBySide sides(comparison, kPageNumbers);
  SidesAnswer answer;
  for (const KernelPair& pair : comparison.pairs) {
    std::vector<TableBlock> blocks;
    for (const ReportBlock& block : comparison.workload.before->blocks) {
      blocks.push_back({block.id, block.alias, block.title});
    }
    // Tables that only the run after has are in no block of the run before.
    blocks.push_back({.alias = "others", .title = "Others"});
    for (const TableChange& table : pair.tables) {
      const std::string id = table.id.substr(0, table.id.find('.'));
      const auto block = std::ranges::find(blocks.begin(), blocks.end() - 1, id, &TableBlock::id);
      block->tables.push_back(sides.table(table));
    }
    std::erase_if(blocks, [](const TableBlock& block) { return block.tables.empty(); });
    answer.blocks.emplace(pair.kernel.before->group, std::move(blocks));
  }
  return answer;
}

RooflineAnswer roofline_answer(const WorkloadReport& workload, const Only& type) {
  return plots_of(mapped(measured_entries(workload), plotted_alone), type, workload.roofs);
}

RooflineAnswer roofline_answer(const WorkloadReport& after, const Only& type,
                               const Comparison& comparison, const Grouping& grouping) {
  const WorkloadReport& before = *comparison.workload.before;
  std::map<std::string, std::vector<view::PlottedKernel>> paired;
  if (view::share_roofs(before, after)) {
    for (const KernelPair& pair : comparison.pairs) {
      const std::string id = entry_of(*pair.kernel.after, grouping);
      paired[id].push_back({id, pair.title(), pair.kernel.after, pair.kernel.before});
    }
  }
  std::vector<view::PlottedKernel> plotted;
  for (const KernelReport& entry : measured_entries(after)) {
    const auto pairs = paired.find(entry.id);
    if (pairs == paired.end()) {
      plotted.push_back(plotted_alone(entry));
    } else {
      plotted.insert(plotted.end(), pairs->second.begin(), pairs->second.end());
    }
  }
  RooflineAnswer answer = plots_of(plotted, type, comparison.workload.after->roofs, before.roofs);
  answer.caption = view::arrows_caption(before, after);
  return answer;
}

RatesAnswer rates_answer(const WorkloadReport& workload, const Only& entry) {
  RatesAnswer answer;
  for (const KernelReport& kernel : measured_entries(workload)) {
    if (!kernel.roofline || (entry && kernel.id != *entry)) continue;
    answer.rates[kernel.id] = {view::roofline_rates(workload.roofs, *kernel.roofline)};
  }
  return answer;
}

}  // namespace ridge::output
