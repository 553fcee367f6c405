#include "cli/flags/content_flags.h"

#include "cli/flags/flag_group.h"

namespace ridge::cli {

void ContentFlags::add_to(CLI::App& command) {
  const FlagGroup group{command};
  auto* blocks = group
                     .option("-b,--block,--metric", blocks_, "BLOCK",
                             "Show these tables: ids (2, 12.1.3), aliases (lds), hardware "
                             "units (TCC), metric keys or counters")
                     ->delimiter(',');
  command.add_flag_callback(
      "--membw-analysis", [this] { blocks_.emplace_back("30"); },
      "On MI350, show where the path to memory backs up, as -b 30 does");
  auto* all = command.add_flag("--all", all_, "Show every table");
  auto* stats = command.add_flag("--list-stats,--list-kernels", list_stats_,
                                 "List all kernels and dispatches");
  command.add_flag_callback(
      "--list-operators,--list-torch-operators,--list-triton-operators",
      [this] { blocks_.emplace_back("operators"); },
      "List the modules and operators, as -b operators does");
  auto* value = group.option("--value", value_, "METRIC", "Print one metric as a bare number");
  auto* types = group
                    .option("-R,--roofline-data-type", roofline_types_, "TYPE",
                            "Roofline of these types only: FP32, BF16, FP8, I8, ...")
                    ->delimiter(',');
  auto* levels = group
                     .option("-m,--mem-level", roofline_levels_, "LEVEL",
                             "Roofline of these levels only: HBM, MALL, L2, L1, LDS or shared")
                     ->delimiter(',');
  value->excludes(blocks, all, stats, types, levels);
  group.option("--binary", binaries_, "FILE",
               "The profiled program or libraries, for their spills and lines");
  group
      .option(
          "--pc-sampling-rows", sampled_rows_, "N",
          "How many of a kernel's hottest instructions to show, or 0 for all (default in text: 10)")
      ->check(in_range(0));
  group
      .option("--pc-sampling-sorting-type", sample_order_, "KEY",
              "Order those instructions by count (default) or offset")
      ->transform(one_of({"count", "offset"}));
}

TextView ContentFlags::view() const {
  if (!value_.empty()) return TextView::kValue;
  if (list_stats_) return TextView::kListing;
  return all_ || !blocks_.empty() || chooses_roofs() ? TextView::kTables : TextView::kFirstScreen;
}

bool ContentFlags::lists_dispatches() const {
  return list_stats_ || blocks_ == std::vector<std::string>{"0.2"};
}

void ContentFlags::add_tables(Query& query, bool is_text) const {
  MetricChoice& metrics = query.metrics;
  const std::vector<std::string> named = value_.empty() ? blocks_ : std::vector{value_};
  metrics.blocks.insert(metrics.blocks.begin(), named.begin(), named.end());
  if (chooses_roofs()) metrics.blocks.emplace_back("roof");
  metrics.every_block = all_ || (!is_text && metrics.blocks.empty());
  metrics.every_channel = all_;
  metrics.roofline_types = roofline_types_;
  metrics.roofline_levels = roofline_levels_;

  constexpr size_t kSampledRowsInText = 10;
  const size_t rows = sampled_rows_.value_or(is_text ? kSampledRowsInText : 0);
  query.details.sampled_rows = rows == 0 ? kNoLimit : rows;
  query.details.samples_by_offset = sample_order_ == "offset";
}

void ContentFlags::add_interactive_tables(Query& query) const {
  add_tables(query, false);
  query.metrics.blocks = blocks_;
  query.metrics.every_block = all_ || blocks_.empty();
}

}  // namespace ridge::cli
