#include "cli/analyze.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "base/error.h"
#include "cli/compare.h"
#include "cli/content_flags.h"
#include "cli/convert.h"
#include "cli/destination.h"
#include "cli/export_database.h"
#include "cli/export_trace.h"
#include "cli/invocation.h"
#include "cli/listings.h"
#include "cli/output_flags.h"
#include "cli/query_flags.h"
#include "cli/retired_flags.h"
#include "cli/web_flags.h"
#include "output/csv/report_csv.h"
#include "output/json/documents.h"
#include "output/svg/roofline_svg.h"
#include "output/text/bare_value.h"
#include "output/text/first_screen.h"
#include "output/text/report_text.h"
#include "output/tui/tui.h"

namespace ridge {
namespace {

void warn_of_notes(const Report& report) {
  for (const WorkloadReport& workload : report.workloads) warn_of(workload.notes);
}

void verify_catalog(const Catalog& catalog) {
  const std::vector<std::string> architectures = catalog.listed_architectures();
  for (const std::string& arch : architectures) catalog.chip(arch);
  print(fmt::format("Analysis needs nothing but this program. Its metrics load for {}.\n",
                    join(architectures, ", ")));
}

class AnalyzeCommand {
 public:
  explicit AnalyzeCommand(std::vector<std::string> paths = {}) : paths_(std::move(paths)) {}

  void add_to(CLI::App& command);
  /// Scripts that call rocprof-compute without choosing tables search its output for any of them.
  void imitate_rocprof_compute() {
    if (is_text()) content_.default_to_every_table();
  }
  void run() const;

 private:
  bool is_text() const { return !tui_ && output_.is_text(); }
  bool shows(TextView view) const { return is_text() && content_.view() == view; }
  TextOptions text_options() const;
  Query query() const;

  void list(const Catalog& catalog) const;
  void convert() const;
  void write_text(const Report& report, File& out) const;
  void write(const Report& report, File& out) const;
  void write_report(const std::vector<Job>& jobs, const Query& query, const Catalog& catalog) const;

  std::vector<std::string> paths_;
  ContentFlags content_;
  ListingFlags listings_;
  QueryFlags flags_;
  OutputFlags output_;
  WebFlags web_;
  bool verify_ = false;
  bool tui_ = false;
};

void AnalyzeCommand::add_to(CLI::App& command) {
  command
      .add_option("-p,--path", paths_, "Workloads, folders that hold some, or rocprofv3's files")
      ->type_name("DIR");
  content_.add_to(command);
  listings_.add_to(command);
  flags_.add_to(command);
  flags_.allow_filters_per_path(paths_);
  output_.add_to(command);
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

TextOptions AnalyzeCommand::text_options() const {
  TextOptions options = output_.adapt(flags_.text_options());
  if (flags_.limits_kernels()) return options;
  const bool is_data = !is_text() && output_.format() != OutputFormat::kSvg;
  if (is_data || content_.view() == TextView::kListing) options.listed_kernels = kNoLimit;
  if (shows(TextView::kFirstScreen)) options.listed_kernels = kKernelsOnFirstScreen;
  return options;
}

Query AnalyzeCommand::query() const {
  Query filters = flags_.query();
  if (output_.format() == OutputFormat::kSvg) filters.blocks = {"roof"};
  Query query = content_.complete(std::move(filters), is_text());
  query.with_verdict = shows(TextView::kFirstScreen) || output_.format() == OutputFormat::kJson;
  const size_t shown = text_options().listed_kernels;
  query.measured_entries = shows(TextView::kListing) ? 0 : shown;
  query.listed_dispatches = is_text() ? shown : 0;
  return query;
}

void AnalyzeCommand::list(const Catalog& catalog) const {
  if (!listings_.arch().empty() || paths_.empty()) return listings_.print_for_machine(catalog);
  const Device recorded = find_all_jobs(paths_).front().sources.front().device();
  listings_.print_for(check_device(recorded, catalog, flags_.query()));
}

void AnalyzeCommand::convert() const {
  if (flags_.anonymous()) throw UsageError("--anonymize is for reports, not converted workloads");
  const Query filters = flags_.query();
  if (!content_.blocks().empty() || !filters.kernels.empty() || !filters.dispatches.empty() ||
      !filters.gpus.empty() || !filters.corrections.empty()) {
    throw UsageError("a workload is converted whole and unchanged; leave out the filters");
  }
  if (paths_.size() != 1 || output_.path().empty()) {
    throw UsageError("--output-format workload needs one -p, and a folder in --output-name");
  }
  convert_workloads(paths_.front(), output_.path(), output_.overwrite(), flags_.quiet());
}

void AnalyzeCommand::write_text(const Report& report, File& out) const {
  const TextOptions options = text_options();
  switch (content_.view()) {
    case TextView::kFirstScreen:
      for (const WorkloadReport& workload : report.workloads) {
        if (&workload != report.workloads.data()) out.write("\n");
        out.write(first_screen_text(workload, options));
      }
      return;
    case TextView::kTables:
      return write_tables(report, options, out);
    case TextView::kListing:
      return write_listing(report, options, out);
    case TextView::kValue:
      warn_of_notes(report);
      return out.write(bare_value(report, content_.value(), options.numbers));
  }
}

void AnalyzeCommand::write(const Report& report, File& out) const {
  switch (output_.format()) {
    case OutputFormat::kJson:
      return write_json(report, out);
    case OutputFormat::kCsv:
      warn_of_notes(report);
      return write_csv(report, text_options().numbers, out);
    case OutputFormat::kSvg:
      warn_of_notes(report);
      return write_roofline_svg(report, out);
    default:
      return write_text(report, out);
  }
}

void AnalyzeCommand::write_report(const std::vector<Job>& jobs, const Query& query,
                                  const Catalog& catalog) const {
  std::vector<fs::path> inputs = content_.binaries();
  for (const Job& job : jobs) inputs.push_back(job.path);
  if (output_.format() == OutputFormat::kDatabase) {
    return export_database(jobs, flags_, query, catalog, output_.path(), inputs);
  }

  const bool compares =
      paths_.size() > 1 && (shows(TextView::kFirstScreen) || shows(TextView::kTables));
  std::optional<Report> report;
  // Reading comes second, so that an output that cannot be written shows at once.
  write_to(output_.path(), inputs, [&](File& out) {
    if (output_.format() == OutputFormat::kHtml) {
      write_html(jobs, flags_, query, catalog, out);
    } else if (compares) {
      write_comparisons(jobs, flags_, query, catalog, text_options(), out);
    } else {
      write(report.emplace(flags_.analyze(jobs, query, catalog)), out);
    }
  });
  if (is_text() && !query.roofline_types.empty()) {
    if (!report) report = flags_.analyze(jobs, query, catalog);
    write_roofline_page(*report, query, output_.path(), inputs);
  }
}

void AnalyzeCommand::run() const {
  const Catalog catalog = flags_.catalog();
  if (listings_.given()) return list(catalog);
  if (verify_) return verify_catalog(catalog);
  if (paths_.empty()) throw UsageError("say which workload to analyse: ridge analyze -p DIR");
  if (output_.format() == OutputFormat::kWorkload) return convert();
  if (output_.format() == OutputFormat::kPerfetto) {
    return export_trace(find_all_jobs(paths_), flags_, content_.blocks(), output_.path());
  }

  const Query wanted = query();
  const std::vector<Job> jobs = find_all_jobs(paths_);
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
  parser->callback([command] {
    if (called_as_rocprof_compute()) command->imitate_rocprof_compute();
    command->run();
  });
}

void print_default_analysis(const fs::path& workload) { AnalyzeCommand({workload}).run(); }

}  // namespace ridge
