#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/query.h"
#include "report/comparison.h"
#include "report/explanation.h"
#include "report/report.h"
#include "view/document.h"
#include "view/lanes/lanes.h"
#include "view/source/code_listing.h"

namespace ridge::output {

// These are the page's answers, by topic. They hold documents from view/, and beside them only what
// the page needs in order to select, sort and ask again. Its types are generated from them.

/// A list of dispatches that is too long is cut to those that lead in one of these orders.
inline constexpr auto kDispatchOrders =
    std::to_array<std::string_view>({"first", "last", "longest", "shortest"});

/// The scope says which views a page has.
BOOST_DEFINE_ENUM_CLASS(Scope, kWhole, kRoofline)

struct IndexedWorkload {
  std::string name;
  std::vector<int64_t> gpus;
  bool has_counters = false;
  bool has_channels = false;
  bool has_timeline = false;
  bool has_samples = false;
  bool has_listings = false;
  /// These say what each metric means, by its key.
  std::map<std::string, view::Section> about;
};
RIDGE_DESCRIBE(IndexedWorkload, name, gpus, has_counters, has_channels, has_timeline, has_samples,
               has_listings, about);

/// The index holds all that no filter changes.
struct IndexAnswer {
  Scope scope = Scope::kWhole;
  std::vector<IndexedWorkload> workloads;
  /// These are as the command line set them.
  std::map<std::string, std::string, std::less<>> filters;
  std::vector<std::string> normalizations;
};
RIDGE_DESCRIBE(IndexAnswer, scope, workloads, filters, normalizations);

/// This is one row of the list of kernels.
struct ListedEntry {
  std::string id;
  size_t index = 0;
  std::string label;
  std::string name;
  std::string short_name;
  view::Section heading;
  view::Document verdict;
  bool has_listing = false;
};
RIDGE_DESCRIBE(ListedEntry, id, index, label, name, short_name, heading, verdict, has_listing);

struct GpuActivity {
  std::string label;
  int64_t gpu = 0;
  std::optional<int64_t> rank;
  view::Section missing;
  view::Document tables;
};
RIDGE_DESCRIBE(GpuActivity, label, gpu, rank, missing, tables);

struct TimelineAnswer {
  view::Section summary;
  std::vector<GpuActivity> gpus;
  size_t busiest = 0;
};
RIDGE_DESCRIBE(TimelineAnswer, summary, gpus, busiest);

struct ProgramAnswer {
  view::Document summary;
  std::optional<StepsReport> steps;
  /// The key of a row is the index of a kernel.
  view::Document sections;
};
RIDGE_DESCRIBE(ProgramAnswer, summary, steps, sections);

struct KernelsAnswer {
  /// This holds the workload's own notes.
  view::Section heading;
  view::Table list;
  std::vector<ListedEntry> entries;
  /// This many passed the filters, listed or not.
  size_t selected_entries = 0;
  /// These are the indexes of their kernels.
  std::set<size_t> selected_kernels;
  /// No kernel matches these words of the kernel filter, though some match its others.
  std::vector<std::string> unmatched_words;
  std::optional<TimelineAnswer> timeline;
  std::optional<ProgramAnswer> program;
  /// These are by the index of a kernel that has any, which several entries may share.
  std::map<std::string, view::Document> samples;
  view::Document samples_of_no_kernel;
  view::Document system;
};
RIDGE_DESCRIBE(KernelsAnswer, heading, list, (entries, kStreamed), selected_entries,
               selected_kernels, unmatched_words, timeline, program, samples, samples_of_no_kernel,
               system);

struct DispatchesAnswer {
  view::Section list;
  /// Otherwise the page must ask again in order to sort them.
  bool is_whole = false;
};
RIDGE_DESCRIBE(DispatchesAnswer, list, is_whole);

struct TableBlock {
  std::string id;
  std::string alias;
  std::string title;
  view::Document tables;
};
RIDGE_DESCRIBE(TableBlock, id, alias, title, tables);

struct TablesAnswer {
  /// This may have more notes than the list had, since more was measured.
  view::Section heading;
  std::vector<TableBlock> blocks;
  view::MemoryChart chart;
};
RIDGE_DESCRIBE(TablesAnswer, heading, blocks, chart);

struct ExplanationAnswer {
  view::Document sections;
};
RIDGE_DESCRIBE(ExplanationAnswer, sections);

struct ChannelSeries {
  std::string key;
  std::string name;
  std::string unit;
  std::vector<double> values;
};
RIDGE_DESCRIBE(ChannelSeries, key, name, unit, values);

struct ChannelsAnswer {
  view::Section summary;
  std::vector<ChannelSeries> series;
};
RIDGE_DESCRIBE(ChannelsAnswer, summary, series);

struct SourceAnswer {
  /// These are on the listings of the whole workload.
  view::Section notes;
  view::CodeListing listing;
  bool has_waves = false;
};
RIDGE_DESCRIBE(SourceAnswer, notes, listing, has_waves);

struct ListedPair {
  /// The rows of the summary that stand for it have this key.
  std::string key;
  /// These are the indexes of its kernels, and the launch shape of the one before.
  size_t before = 0;
  size_t after = 0;
  std::string group;
  /// These are the ids of the entries that its kernels are part of in their own workloads' lists.
  std::string entry_before;
  std::string entry_after;
  view::Document details;
  /// Both of its kernels have a listing.
  bool has_listings = false;
  view::Document cost_changes;
};
RIDGE_DESCRIBE(ListedPair, key, before, after, group, entry_before, entry_after, details,
               has_listings, cost_changes);

struct ComparisonAnswer {
  view::Document summary;
  std::vector<ListedPair> pairs;
};
RIDGE_DESCRIBE(ComparisonAnswer, summary, (pairs, kStreamed));

/// These plots have the entries of a KernelsAnswer, and where each was in any baseline.
struct RooflineAnswer {
  /// These are the types of all plots, asked for or not.
  std::vector<std::string> types;
  std::vector<view::Plot> plots;
  view::Section caption;
};
RIDGE_DESCRIBE(RooflineAnswer, types, plots, caption);

/// This sets the rates of entries against the roofs, by ListedEntry::id.
struct RatesAnswer {
  std::map<std::string, view::Document> rates;
};
RIDGE_DESCRIBE(RatesAnswer, rates);

/// This holds the tables of one kernel's pairs, by ListedPair::group.
struct SidesAnswer {
  std::map<std::string, std::vector<TableBlock>> blocks;
};
RIDGE_DESCRIBE(SidesAnswer, blocks);

/// The workload's kernels need not be measured.
IndexedWorkload indexed(const WorkloadReport& workload, std::vector<int64_t> gpus = {});
IndexAnswer index_answer(std::vector<IndexedWorkload> workloads, const Query& start, Scope scope);

std::span<const KernelReport> measured_entries(const WorkloadReport& workload);
/// Lists the measured kernels.
KernelsAnswer kernels_answer(const WorkloadReport& workload);
/// The workload must list all its dispatches. Throws a UsageError if there is no such order.
DispatchesAnswer dispatches_answer(WorkloadReport workload, std::string_view order);
/// These two are about the first kernel.
TablesAnswer tables_answer(const WorkloadReport& workload);
ChannelsAnswer channels_answer(const WorkloadReport& workload);

ExplanationAnswer explanation_answer(const Explanation& explanation);

/// This is about the report's first kernel.
SourceAnswer source_answer(const SourceReport& report);

/// Lists the longest kernels and pairs.
ComparisonAnswer comparison_answer(const Comparison& comparison, const Selection& selection);
SidesAnswer sides_answer(const Comparison& comparison);

// A file holds every plot and every entry's rates, while a server is asked for `only` one.

using Only = std::optional<std::string>;

/// A type of work that has no plot stands for the first that has one.
RooflineAnswer roofline_answer(const WorkloadReport& workload, const Only& type);
/// Adds arrows from the run before. The comparison must have all kernels.
RooflineAnswer roofline_answer(const WorkloadReport& after, const Only& type,
                               const Comparison& comparison, const Grouping& grouping);
RatesAnswer rates_answer(const WorkloadReport& workload, const Only& entry);

}  // namespace ridge::output
