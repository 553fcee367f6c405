#include "cli/analyze.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "base/error.h"
#include "cli/compare.h"
#include "cli/convert.h"
#include "cli/destination.h"
#include "cli/export_trace.h"
#include "cli/listings.h"
#include "cli/query_flags.h"
#include "cli/retired_flags.h"
#include "cli/web_flags.h"
#include "output/csv/report_csv.h"
#include "output/json/report_json.h"
#include "output/svg/roofline_svg.h"
#include "output/text/bare_value.h"
#include "output/text/first_screen.h"
#include "output/text/metric_table.h"
#include "output/text/report_text.h"
#include "output/tui/tui.h"
#include "resources/binary_file.h"

namespace ridge {
namespace {

void warn_of_notes(const Report& report) {
  for (const WorkloadReport& workload : report.workloads) {
    for (const Note& note : workload.notes) warn(note.message);
  }
}

class AnalyzeCommand {
 public:
  void add_to(CLI::App& command);
  void run() const;

  std::vector<std::string> paths;

 private:
  bool is_text() const { return !tui_ && (format_ == "stdout" || format_ == "txt"); }
  bool is_data() const { return !is_text() && format_ != "svg"; }
  bool wants_roofline() const {
    return format_ == "svg" || !roofline_types_.empty() || !roofline_levels_.empty();
  }
  bool wants_first_screen() const {
    return is_text() && blocks_.empty() && value_.empty() && !all_ && !list_stats_ &&
           !wants_roofline();
  }
  void add_content_flags(CLI::App& command);
  void add_output_flags(CLI::App& command);
  fs::path output_path() const;
  TextOptions text_options() const;
  Query query() const;
  void list(const Catalog& catalog) const;
  void convert() const;
  void write(const Report& report, File& out) const;
  void write_report(const std::vector<Job>& jobs, const Query& query, const Catalog& catalog) const;

  QueryFlags flags_;
  ListingFlags listings_;
  WebFlags web_;
  std::vector<std::string> blocks_;
  std::vector<fs::path> binaries_;
  bool all_ = false;
  bool list_stats_ = false;
  bool verify_ = false;
  bool tui_ = false;
  std::string value_;
  std::vector<std::string> roofline_types_;
  std::vector<std::string> roofline_levels_;
  std::optional<size_t> sampled_rows_;
  std::string sample_order_;
  std::string format_ = "stdout";
  std::string output_name_;
  std::string output_file_;
  bool overwrite_ = false;
  std::vector<size_t> columns_;
  std::vector<std::string> extra_columns_;
};

void AnalyzeCommand::add_to(CLI::App& command) {
  command.add_option("-p,--path", paths, "Workloads, folders that hold some, or rocprofv3's files")
      ->type_name("DIR");
  add_content_flags(command);
  listings_.add_to(command);
  flags_.add_to(command);
  add_output_flags(command);
  command.add_flag("--verify-deps,--debug-verify-deps", verify_,
                   "Check that analysis can run here");
  command.add_flag("--cli")->group("");  // The terminal is the default.
  web_.add_to(command);
  command.add_flag("--tui", tui_, "Explore in the terminal")
      ->excludes("--gui", "--random-port", "--output-format", "--output-name", "--output",
                 "--value")
      ->group("Output");
  flags_.add_anonymize_flag(command);
  add_retired_analyze_flags(command);
}

void AnalyzeCommand::add_content_flags(CLI::App& command) {
  auto* blocks =
      command
          .add_option("-b,--block,--metric", blocks_,
                      "Tables: ids (2, 12.1.3), aliases (lds), units (TCC), keys or counters")
          ->type_name("B")
          ->delimiter(',');
  auto* all = command.add_flag("--all", all_, "Every table");
  auto* stats = command.add_flag("--list-stats,--list-kernels", list_stats_,
                                 "List all kernels and dispatches");
  auto* value =
      command.add_option("--value", value_, "Print one metric as a bare number")->type_name("KEY");
  auto* types = command
                    .add_option("-R,--roofline-data-type", roofline_types_,
                                "Roofline of these types only: FP32, BF16, FP8, I8, ...")
                    ->type_name("TYPE")
                    ->delimiter(',');
  auto* levels = command
                     .add_option("-m,--mem-level", roofline_levels_,
                                 "Roofline of these levels only: HBM, MALL, L2, L1, LDS")
                     ->type_name("LEVEL")
                     ->delimiter(',');
  value->excludes(blocks, all, stats, types, levels);
  command.add_option("--binary", binaries_, "The profiled program or libraries, for their spills")
      ->type_name("FILE");
  command
      .add_option("--pc-sampling-rows", sampled_rows_,
                  "How many of a kernel's hottest instructions to show, or 0 for all (text: 10)")
      ->type_name("N")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
  command
      .add_option("--pc-sampling-sorting-type", sample_order_,
                  "Order them by count (default) or offset")
      ->type_name("KEY")
      ->transform(CLI::IsMember({"count", "offset"}, CLI::ignore_case).description(""));
}

void AnalyzeCommand::add_output_flags(CLI::App& command) {
  command
      .add_option("--output-format", format_,
                  "txt (default), json, csv, html, svg, perfetto, or workload to convert")
      ->type_name("FORMAT")
      ->transform(CLI::IsMember(
                      {"stdout", "txt", "json", "csv", "html", "svg", "perfetto", "workload", "db"},
                      CLI::ignore_case)
                      .description(""))
      ->excludes("--value")
      ->group("Output");
  auto* name =
      command
          .add_option("--output-name", output_name_, "Write to NAME.FORMAT, not to standard output")
          ->type_name("NAME")
          ->group("Output");
  command.add_option("-o,--output", output_file_, "Write to exactly this path")
      ->type_name("PATH")
      ->excludes(name)
      ->group("Output");
  command.add_flag("--overwrite", overwrite_, "Let a converted workload replace another")
      ->group("Output");
  command
      .add_option("--cols", columns_,
                  "Columns: 0 metric, 1 value, 2 min, 3 median, 4 max, 5 unit, 6 peak, 7 %")
      ->type_name("N")
      ->delimiter(',')
      ->check(CLI::Range(size_t{0}, kMetricColumns.size() - 1).description(""))
      ->group("Output");
  command.add_option("--include-cols", extra_columns_, "Add the column Description")
      ->type_name("NAME")
      ->check(CLI::IsMember({"Description"}, CLI::ignore_case).description(""))
      ->group("Output");
}

fs::path AnalyzeCommand::output_path() const {
  if (output_name_.empty()) return output_file_;
  std::string extension = is_text() ? ".txt" : '.' + format_;
  if (format_ == "perfetto") extension = ".pftrace";
  const bool complete = format_ == "workload" || output_name_.ends_with(extension);
  return complete ? output_name_ : output_name_ + extension;
}

TextOptions AnalyzeCommand::text_options() const {
  TextOptions options = flags_.text_options();
  if (!output_path().empty()) options.terminal = Terminal();
  if (format_ == "txt") options.terminal.color = false;
  if (!flags_.limits_kernels() && (list_stats_ || is_data())) options.listed_kernels = kNoLimit;
  if (!flags_.limits_kernels() && wants_first_screen()) {
    options.listed_kernels = kKernelsOnFirstScreen;
  }
  options.columns = columns_;
  options.descriptions = !extra_columns_.empty();
  return options;
}

Query AnalyzeCommand::query() const {
  Query query = flags_.query();
  query.blocks = value_.empty() ? blocks_ : std::vector{value_};
  if (wants_roofline()) query.blocks.emplace_back("roof");
  if (!binaries_.empty()) {
    query.binaries = std::make_shared<std::vector<Binary>>(read_binaries(binaries_));
  }
  query.roofline_types = roofline_types_;
  query.roofline_levels = roofline_levels_;
  query.with_verdict = wants_first_screen() || format_ == "json";
  query.every_block = all_ || (!is_text() && query.blocks.empty());
  query.every_channel = all_;
  const size_t shown = text_options().listed_kernels;
  query.measured_entries = list_stats_ && is_text() ? 0 : shown;
  query.listed_dispatches = is_text() ? shown : 0;
  constexpr size_t kSampledRowsInText = 10;
  const size_t rows = sampled_rows_.value_or(is_text() ? kSampledRowsInText : 0);
  query.sampled_rows = rows == 0 ? kNoLimit : rows;
  query.samples_by_offset = sample_order_ == "offset";
  return query;
}

void AnalyzeCommand::list(const Catalog& catalog) const {
  if (!listings_.arch().empty() || paths.empty()) return listings_.print_for_machine(catalog);
  const Device recorded = find_all_jobs(paths).front().sources.front().device();
  listings_.print_for(check_device(recorded, catalog, flags_.query()));
}

void AnalyzeCommand::convert() const {
  if (flags_.anonymous()) throw UsageError("--anonymize is for reports, not converted workloads");
  const Query filters = flags_.query();
  if (!blocks_.empty() || !filters.kernels.empty() || !filters.dispatches.empty() ||
      !filters.gpus.empty() || !filters.corrections.empty()) {
    throw UsageError("a workload is converted whole and unchanged; leave out the filters");
  }
  if (paths.size() != 1 || output_path().empty()) {
    throw UsageError("--output-format workload needs one -p, and a folder in --output-name");
  }
  convert_workloads(paths.front(), output_path(), overwrite_, flags_.quiet());
}

void AnalyzeCommand::write(const Report& report, File& out) const {
  const TextOptions options = text_options();
  if (!value_.empty()) {
    warn_of_notes(report);
    out.write(bare_value(report, value_, options.numbers));
  } else if (format_ == "json") {
    write_json(report, out);
  } else if (format_ == "csv") {
    warn_of_notes(report);
    write_csv(report, options.numbers, out);
  } else if (format_ == "svg") {
    warn_of_notes(report);
    write_roofline_svg(report, out);
  } else if (list_stats_) {
    write_listing(report, options, out);
  } else if (wants_first_screen()) {
    for (const WorkloadReport& workload : report.workloads) {
      out.write(&workload == report.workloads.data() ? "" : "\n");
      out.write(first_screen_text(workload, options));
    }
  } else {
    write_tables(report, options, out);
  }
}

void AnalyzeCommand::write_report(const std::vector<Job>& jobs, const Query& query,
                                  const Catalog& catalog) const {
  std::vector<fs::path> inputs(jobs.size());
  std::ranges::transform(jobs, inputs.begin(), &Job::path);
  inputs.insert(inputs.end(), binaries_.begin(), binaries_.end());
  std::optional<Report> report;
  write_to(output_path(), inputs, [&](File& out) {
    if (format_ == "html") {
      write_html(jobs, flags_, query, catalog, out);
    } else if (paths.size() > 1 && is_text() && value_.empty() && !list_stats_) {
      write_comparisons(jobs, flags_, query, catalog, text_options(), out);
    } else {
      write(report.emplace(flags_.analyze(jobs, query, catalog)), out);
    }
  });
  if (is_text() && !roofline_types_.empty()) {
    if (!report) report = flags_.analyze(jobs, query, catalog);
    write_roofline_page(*report, query, output_path(), inputs);
  }
}

void AnalyzeCommand::run() const {
  if (format_ == "db") {
    throw UsageError("this version writes no database; use --output-format csv or json");
  }
  const Catalog catalog = flags_.catalog();
  if (listings_.given()) return list(catalog);
  if (verify_) {
    const std::vector<std::string> architectures = catalog.listed_architectures();
    for (const std::string& arch : architectures) catalog.chip(arch);
    return print(fmt::format("Analysis needs nothing but this program. Its metrics load for {}.\n",
                             join(architectures, ", ")));
  }
  if (paths.empty()) throw UsageError("say which workload to analyse: ridge analyze -p DIR");
  if (format_ == "workload") return convert();
  if (format_ == "perfetto") {
    return export_trace(find_all_jobs(paths), flags_, blocks_, output_path());
  }

  const Query wanted = query();
  const std::vector<Job> jobs = find_all_jobs(paths);
  if (web_.wants_server()) web_.serve(jobs, flags_, wanted, catalog);
  if (tui_) {
    return run_tui([&] { return flags_.load(jobs, catalog); }, catalog, wanted, text_options());
  }
  write_report(jobs, wanted, catalog);
}

}  // namespace

void add_analyze_command(CLI::App& app) {
  const auto command = std::make_shared<AnalyzeCommand>();
  CLI::App* parser =
      app.add_subcommand("analyze", "Say what a workload's kernels did, and what limits them");
  command->add_to(*parser);
  parser->callback([command] { command->run(); });
}

void print_default_analysis(const fs::path& workload) {
  AnalyzeCommand command;
  command.paths = {workload};
  command.run();
}

}  // namespace ridge
