#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "query/query.h"
#include "report/comparison.h"
#include "report/report.h"
#include "view/document.h"

namespace ridge::output {

// These are the page's answers, by topic. They hold documents from view/, and beside them only what
// the page needs in order to select, sort and ask again. Its types are generated from them.

/// The scope says which views a page has.
BOOST_DEFINE_ENUM_CLASS(Scope, kWhole, kRoofline)

struct IndexedWorkload {
  std::string name;
  std::vector<int64_t> gpus;
  bool has_counters = false;
  bool has_channels = false;
  bool has_timeline = false;
  bool has_samples = false;
  /// These say what each metric means, by its key.
  std::map<std::string, view::Section> about;
};
RIDGE_DESCRIBE(IndexedWorkload, name, gpus, has_counters, has_channels, has_timeline, has_samples,
               about);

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
  size_t dispatches = 0;
  view::Section heading;
  view::Document verdict;
  view::Document roofline;
};
RIDGE_DESCRIBE(ListedEntry, id, index, label, name, short_name, dispatches, heading, verdict,
               roofline);

struct GpuActivity {
  std::string label;
  GpuTimeline lanes;
  view::Document tables;
};
RIDGE_DESCRIBE(GpuActivity, label, lanes, tables);

struct TimelineAnswer {
  view::Section summary;
  std::vector<GpuActivity> gpus;
  size_t busiest = 0;
};
RIDGE_DESCRIBE(TimelineAnswer, summary, gpus, busiest);

struct KernelsAnswer {
  /// This holds the workload's own notes.
  view::Section heading;
  view::Table list;
  std::vector<ListedEntry> entries;
  view::Table dispatches;
  /// This many passed the filters, listed or not.
  size_t selected_entries = 0;
  size_t selected_dispatches = 0;
  std::vector<view::Plot> plots;
  std::optional<TimelineAnswer> timeline;
  /// These are by the index of their kernel, which several entries may share.
  std::map<std::string, view::Document> samples;
  view::Document samples_of_no_kernel;
  view::Document system;
};
RIDGE_DESCRIBE(KernelsAnswer, heading, list, entries, dispatches, selected_entries,
               selected_dispatches, plots, timeline, samples, samples_of_no_kernel, system);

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

struct ChannelSeries {
  std::string key;
  std::string name;
  std::string unit;
  std::vector<double> values;
};
RIDGE_DESCRIBE(ChannelSeries, key, name, unit, values);

struct ListedPair {
  /// The rows of the summary that stand for it have this key.
  std::string key;
  /// These are the indexes of its kernels, and the launch shape of the one before.
  size_t before = 0;
  size_t after = 0;
  std::string group;
  view::Document details;
};
RIDGE_DESCRIBE(ListedPair, key, before, after, group, details);

struct ComparisonAnswer {
  view::Document summary;
  std::vector<ListedPair> pairs;
  std::vector<view::Plot> plots;
};
RIDGE_DESCRIBE(ComparisonAnswer, summary, pairs, plots);

/// This holds the tables of one kernel's pairs, by ListedPair::group.
struct SidesAnswer {
  std::map<std::string, std::vector<TableBlock>> blocks;
};
RIDGE_DESCRIBE(SidesAnswer, blocks);

/// The workload's kernels need not be measured.
IndexedWorkload indexed(const WorkloadReport& workload, std::vector<int64_t> gpus = {});
IndexAnswer index_answer(std::vector<IndexedWorkload> workloads, const Query& start, Scope scope);

/// Lists the measured kernels.
KernelsAnswer kernels_answer(const WorkloadReport& workload);
/// These two are about the first kernel.
TablesAnswer tables_answer(const WorkloadReport& workload);
std::vector<ChannelSeries> channels_answer(const WorkloadReport& workload);

/// Lists the `top` longest kernels and pairs.
ComparisonAnswer comparison_answer(const Comparison& comparison, size_t top);
SidesAnswer sides_answer(const Comparison& comparison);

}  // namespace ridge::output
