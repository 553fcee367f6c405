#include "cli/commands/commands.h"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.h"
#include "cli/commands/convert.h"
#include "cli/commands/export_database.h"
#include "cli/csv_choice.h"
#include "cli/destination.h"
#include "cli/flags/content_flags.h"
#include "cli/flags/listings.h"
#include "cli/flags/output_flags.h"
#include "cli/flags/query_flags.h"
#include "cli/flags/retired_flags.h"
#include "cli/flags/web_flags.h"
#include "cli/invocation.h"
#include "output/json/documents.h"
#include "output/markdown/layout.h"
#include "output/perfetto/timeline_perfetto.h"
#include "output/svg/roofline_svg.h"
#include "output/text/bare_value.h"
#include "output/text/first_screen.h"
#include "output/text/layout.h"
#include "output/text/report_text.h"
#include "output/tui/tui.h"
#include "output/web/html_report.h"
#include "view/comparison/comparison.h"
#include "view/first_screen.h"

namespace ridge::cli {
namespace {

using session::Session;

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
  bool is_markdown() const { return output_.format() == OutputFormat::kMarkdown; }
  output::TextOptions text_options() const;
  output::Layout layout() const;
  Query query() const;
  Query interactive_query() const;

  void list() const;
  void convert() const;
  void export_trace(const Session& session) const;
  void write_comparisons(const Session& session, File& out) const;
  void write_text(const Report& report, File& out) const;
  void write(const Report& report, File& out) const;
  void write_report(const Session& session) const;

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

output::TextOptions AnalyzeCommand::text_options() const {
  output::TextOptions options = output_.adapt(flags_.text_options());
  if (flags_.limits_kernels()) return options;
  const bool is_data = !is_text() && output_.format() != OutputFormat::kSvg;
  if (is_data || content_.view() == TextView::kListing) options.listed_kernels = kNoLimit;
  if (shows(TextView::kFirstScreen)) options.listed_kernels = view::kKernelsOnFirstScreen;
  return options;
}

output::Layout AnalyzeCommand::layout() const {
  if (is_markdown()) return output::to_markdown;
  return [terminal = text_options().terminal](const view::Document& document) {
    return output::to_text(document, terminal);
  };
}

Query AnalyzeCommand::query() const {
  Query query = flags_.query();
  if (output_.format() == OutputFormat::kSvg) query.metrics.blocks = {"roof"};
  content_.add_tables(query, is_text());
  const size_t shown = text_options().listed_kernels;
  const bool is_csv_listing = output_.format() == OutputFormat::kCsv && content_.lists_dispatches();
  query.selection.top = shows(TextView::kListing) || is_csv_listing ? 0 : shown;
  query.details.verdicts = shows(TextView::kFirstScreen) || output_.format() == OutputFormat::kJson;
  query.details.judges_operators = shows(TextView::kFirstScreen);
  query.details.listed_dispatches = is_text() || is_csv_listing ? shown : 0;
  return query;
}

Query AnalyzeCommand::interactive_query() const {
  if (flags_.has_filters_per_path()) {
    throw UsageError("an interactive view has one filter for all paths; pair kernels inside it");
  }
  Query query = flags_.query();
  content_.add_interactive_tables(query);
  query.selection.top = (tui_ ? text_options() : flags_.text_options()).listed_kernels;
  return query;
}

void AnalyzeCommand::list() const {
  if (!output_.path().empty()) {
    throw UsageError("this list is only printed. Save it with > {}", output_.path().string());
  }
  if (!listings_.arch().empty() || paths_.empty()) {
    return listings_.print_for_machine(flags_.open({}).catalog());
  }
  const Session session = flags_.open(paths_);
  listings_.print_for(session.gpu(0), session.catalog());
}

void AnalyzeCommand::convert() const {
  if (flags_.anonymous()) throw UsageError("--anonymize is for reports, not converted workloads");
  if (!content_.blocks().empty() || flags_.query().selection.has_filter() ||
      flags_.corrects_specs()) {
    throw UsageError("a workload is converted whole and unchanged; leave out the filters");
  }
  if (paths_.size() != 1 || output_.path().empty()) {
    throw UsageError("--output-format workload needs one -p, and a folder in --output-name");
  }
  convert_workloads(paths_.front(), output_.path(), output_.overwrite(), flags_.quiet());
}

void AnalyzeCommand::export_trace(const Session& session) const {
  if (output_.path().empty() && isatty(STDOUT_FILENO) != 0) {
    throw UsageError("a Perfetto trace is not text; add --output-name NAME");
  }
  Query query = flags_.query();
  query.metrics.blocks = content_.blocks();
  write_to(output_.path(), session.paths(), [&](File& out) {
    const auto [recording, launches, report] = session.trace(query);
    if (!recording.timeline) {
      warn("this run was not traced, so the gaps between its kernels are the profiler's");
    }
    warn_of(report.notes);
    output::write_perfetto(recording, launches, report, out);
  });
}

void AnalyzeCommand::write_comparisons(const Session& session, File& out) const {
  const output::TextOptions options = text_options();
  std::string_view gap;
  for (const Comparison& comparison : session.compare_with_first(query())) {
    out.write(std::exchange(gap, "\n"));
    out.write(layout()(view::whole_comparison(comparison, options)));
  }
}

void AnalyzeCommand::write_text(const Report& report, File& out) const {
  const output::TextOptions options = text_options();
  switch (content_.view()) {
    case TextView::kFirstScreen:
      for (const WorkloadReport& workload : report.workloads) {
        if (&workload != report.workloads.data()) out.write("\n");
        out.write(is_markdown() ? output::to_markdown(view::first_screen(workload, options))
                                : output::first_screen_text(workload, options));
      }
      return;
    case TextView::kTables:
      return output::write_tables(report, options, layout(), out);
    case TextView::kListing:
      return output::write_listing(report, options, layout(), out);
    case TextView::kValue:
      warn_of_notes(report);
      return out.write(output::bare_value(report, content_.value(), options.numbers));
  }
}

void AnalyzeCommand::write(const Report& report, File& out) const {
  switch (output_.format()) {
    case OutputFormat::kJson:
      return output::write_json(report, out);
    case OutputFormat::kCsv:
      warn_of_notes(report);
      return output::write_csv(report, choose_csv_table(content_, report), text_options(), out);
    case OutputFormat::kSvg:
      if (const auto trace =
              std::ranges::find_if_not(report.workloads, &WorkloadReport::has_counters);
          trace != report.workloads.end()) {
        throw UsageError(
            "the SVG is a roofline, which needs counters, and {} has none. Collect them with ridge "
            "profile, or see a trace with --output-format html or perfetto",
            trace->name);
      }
      warn_of_notes(report);
      return output::write_roofline_svg(report, out);
    default:
      return write_text(report, out);
  }
}

void AnalyzeCommand::write_report(const Session& session) const {
  const Query wanted = query();
  std::vector<fs::path> inputs = session.paths();
  inputs.insert(inputs.end(), content_.binaries().begin(), content_.binaries().end());
  if (output_.format() == OutputFormat::kDatabase) {
    return export_database(session, wanted, output_.path(), inputs);
  }

  const bool compares =
      paths_.size() > 1 && (shows(TextView::kFirstScreen) || shows(TextView::kTables));
  std::optional<Report> report;
  // Reading comes second, so that an output that cannot be written shows at once.
  write_to(output_.path(), inputs, [&](File& out) {
    if (output_.format() == OutputFormat::kHtml) {
      const Query start = interactive_query();
      output::write_html_report(output::Api(session.loaded(), start), out);
    } else if (compares) {
      write_comparisons(session, out);
    } else {
      write(report.emplace(session.report(wanted)), out);
    }
  });
  if (is_text() && !wanted.metrics.roofline_types.empty()) {
    if (!report) report = session.report(wanted);
    write_roofline_page(*report, wanted, output_.path(), inputs);
  }
}

void AnalyzeCommand::run() const {
  if (listings_.given()) return list();
  if (verify_) return verify_catalog(flags_.open({}).catalog());
  if (paths_.empty()) throw UsageError("say which workload to analyse: ridge analyze -p DIR");
  if (output_.format() == OutputFormat::kWorkload) return convert();

  const Session session = flags_.open(paths_, content_.binaries());
  if (output_.format() == OutputFormat::kPerfetto) return export_trace(session);
  if (web_.wants_server()) web_.serve(session, interactive_query(), flags_.quiet());
  if (tui_) return output::run_tui(session, interactive_query(), text_options());
  write_report(session);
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

}  // namespace ridge::cli
