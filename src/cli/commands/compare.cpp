#include <CLI/CLI.hpp>
#include <memory>

#include "base/error.h"
#include "base/process/process.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/destination.h"
#include "cli/flags/query_flags.h"
#include "cli/flags/result_flags.h"
#include "output/csv/run_table_csv.h"
#include "output/json/documents.h"
#include "output/markdown/layout.h"
#include "output/text/layout.h"
#include "view/comparison/comparison.h"
#include "view/comparison/run_table.h"

namespace ridge::cli {
namespace {

Both<std::string> parse_pair(const std::string& text) {
  const std::vector<std::string_view> sides = split(text, '=');
  if (sides.size() != 2 || trim(sides[0]).empty() || trim(sides[1]).empty()) {
    throw UsageError("--pair takes a kernel of each run as BEFORE=AFTER, not '{}'", text);
  }
  return {std::string(trim(sides[0])), std::string(trim(sides[1]))};
}

double parse_percent(std::string_view flag, std::string_view text) {
  const auto percent = to_double(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
  if (!(percent >= 0)) throw UsageError("{} takes a percentage from 0 up, not '{}'", flag, text);
  return *percent;
}

CheckResult run_check(const std::string& command) {
  // Standard output is for the result alone.
  const Ending ending =
      run_to_end({.arguments = {"/bin/sh", "-c", "exec >&2\n" + command}, .label = "The check"});
  if (ending.interrupted) ending.require_success();
  return {command, ending.failure};
}

/// The answer is also the exit status.
void enforce(const Comparison& comparison, bool is_one_of_several) {
  if (!comparison.decision || comparison.decision->answer == Answer::kAccept) return;
  const Decision& decision = *comparison.decision;
  const std::string run = is_one_of_several ? ' ' + comparison.workload.after->name : "";
  const Reason& reason = *std::ranges::find(decision.reasons, decision.answer, &Reason::answer);
  throw Error(decision.answer == Answer::kReject ? Status::kCheckFailed : Status::kInconclusive,
              fmt::format("{}{}: {}", to_string(decision.answer), run, reason.message));
}

class CompareCommand {
 public:
  void add_to(CLI::App& command);
  void run() const;

 private:
  Criteria criteria() const;
  Query query() const;
  std::string laid_out(const view::Document& document) const;
  void write(const Comparison& comparison, File& out) const;
  void write(const RunTable& table, File& out) const;
  bool has_many_runs() const { return after_.size() > 1; }
  bool wants_run_table() const { return has_many_runs() || output_.is("csv"); }

  std::string before_;
  std::vector<std::string> after_;
  std::vector<std::string> pairs_;
  std::optional<std::string> tolerance_;
  std::optional<std::string> run_noise_;
  std::optional<std::string> per_;
  std::vector<unsigned> steps_;
  bool same_result_ = false;
  std::vector<std::string> blocks_;
  bool all_ = false;
  std::vector<std::string> expectations_;
  std::optional<std::string> check_;
  std::optional<std::string> gate_;
  ResultFlags output_;
  QueryFlags flags_;
};

void CompareCommand::add_to(CLI::App& command) {
  const auto add = [&](const char* group, const char* names, auto& value, const char* type,
                       const char* help) {
    return command.add_option(names, value, help)->type_name(type)->group(group);
  };
  command.add_option("BEFORE", before_, "The workload before the change")
      ->type_name("")
      ->required();
  command
      .add_option("AFTER", after_,
                  "The workload after it, or several to set against BEFORE in one table. Without "
                  "one, --pair compares kernels of BEFORE")
      ->type_name("");
  add("Comparison", "--pair", pairs_, "OLD=NEW",
      "Compare these two kernels, each selected as by -k")
      ->allow_extra_args(false);
  add("Comparison", "--tolerance", tolerance_, "PCT",
      "A change in time up to this counts as none (default 3)");
  add("Comparison", "--run-noise", run_noise_, "PCT",
      "How far two runs of the same code differ in time (default 1)");
  add("Comparison", "--per", per_, "UNIT",
      "Compare the time per run (default), per step of its loop, or per dispatch")
      ->transform(CLI::IsMember({"run", "step", "dispatch"}, CLI::ignore_case));
  add("Comparison", "--steps", steps_, "N,M",
      "The steps of BEFORE and of AFTER, where dispatches do not show them. Implies --per step")
      ->delimiter(',')
      ->expected(2)
      ->check(CLI::PositiveNumber);
  command
      .add_flag("--same-result", same_result_,
                "AFTER computes the same result, so doing less work counts as a gain")
      ->group("Comparison");
  add("Comparison", "-b,--block,--metric", blocks_, "BLOCK",
      "Show these tables side by side; ids are those of BEFORE's chip")
      ->delimiter(',');
  command.add_flag("--all", all_, "Show every table side by side")->group("Comparison");

  const char* decision = "Decision (exit status 0 accept, 1 reject, 4 inconclusive)";
  add(decision, "--check", check_, "COMMAND", "A shell command that tests correctness, run first");
  add(decision, "--expect", expectations_, "TEST",
      "Accept only if this holds, such as 'lds.conflict_share<5' or 'speedup>1.1'")
      ->allow_extra_args(false);
  add(decision, "--fail-if-slower", gate_, "PCT",
      "Reject if the run, a GPU or a kernel that matters takes this much longer");

  flags_.add_to(command);
  output_.add_to(command, {"markdown", "csv"}, "-p BEFORE -p AFTER");
}

Criteria CompareCommand::criteria() const {
  if (after_.empty() && pairs_.empty()) {
    throw UsageError("name a second workload, or two kernels of this one with --pair");
  }
  if (has_many_runs() && (check_ || !steps_.empty())) {
    throw UsageError("--check and --steps are about one run after; compare two runs at a time");
  }
  // An unset variable in a script must not pass for a test.
  if (check_ && trim(*check_).empty()) throw UsageError("--check needs a command");
  Criteria criteria{.same_result = same_result_, .hypotheses = expectations_};
  std::ranges::transform(pairs_, std::back_inserter(criteria.pairs), parse_pair);
  if (tolerance_) criteria.tolerance_percent = parse_percent("--tolerance", *tolerance_);
  if (run_noise_) criteria.run_noise_percent = parse_percent("--run-noise", *run_noise_);
  for (const Basis basis : {Basis::kRun, Basis::kStep, Basis::kDispatch}) {
    if (per_ == to_string(basis)) criteria.basis = basis;
  }
  if (!steps_.empty()) {
    if (criteria.basis.value_or(Basis::kStep) != Basis::kStep) {
      throw UsageError("--steps goes with --per step, not with --per {}", *per_);
    }
    criteria.basis = Basis::kStep;
    criteria.steps = {static_cast<double>(steps_[0]), static_cast<double>(steps_[1])};
  }
  if (gate_) criteria.fail_if_slower_percent = parse_percent("--fail-if-slower", *gate_);
  return criteria;
}

Query CompareCommand::query() const {
  if (wants_run_table() && (all_ || !blocks_.empty())) {
    throw UsageError(
        "-b and --all set two runs side by side as text, Markdown or JSON. For the metrics of "
        "several runs as CSV, use ridge analyze -p A -p B --output-format csv");
  }
  Query query = flags_.query();
  query.metrics.blocks = blocks_;
  query.metrics.every_block = query.metrics.every_channel = all_;
  return query;
}

std::string CompareCommand::laid_out(const view::Document& document) const {
  return output_.is("markdown") ? output::to_markdown(document)
                                : output::to_text(document, output_.terminal());
}

void CompareCommand::write(const Comparison& comparison, File& out) const {
  if (output_.is_json()) return output::write_json(comparison, out);
  out.write(laid_out(view::whole_comparison(comparison, flags_.text_options())));
}

void CompareCommand::write(const RunTable& table, File& out) const {
  if (output_.is_json()) return output::write_json(table, out);
  if (!output_.is("csv")) return out.write(laid_out(view::run_table(table, flags_.text_options())));
  warn_of(view::notes_of_runs(table));
  output::write_csv(table, flags_.text_options().numbers, out);
}

void CompareCommand::run() const {
  Criteria wanted = criteria();
  const Query asked = query();
  // The check may take long, and may be what records the run after.
  session::validate(wanted);
  if (check_) wanted.check = run_check(*check_);

  std::vector<std::string> paths = after_.empty() ? std::vector{before_} : after_;
  paths.insert(paths.begin(), before_);
  const session::Session session = flags_.open(paths);
  std::vector<size_t> runs;
  for (size_t i = 0; i < paths.size(); ++i) runs.push_back(session.sole_workload_of(i));
  const auto deliver = [&](const auto& result) {
    write_to(output_.path(), session.paths(), [&](File& out) { write(result, out); });
  };
  if (wants_run_table()) {
    const RunTable table = session.compare_runs(runs, asked, wanted);
    deliver(table);
    if (const Comparison* worst = table.deciding()) enforce(*worst, has_many_runs());
  } else {
    // It is left to the exit, since freeing many shapes one by one takes an eighth of the time.
    static const auto* const kComparison =
        new Comparison(session.compare({runs[0], runs[1]}, asked, wanted));
    deliver(*kComparison);
    enforce(*kComparison, false);
  }
}

}  // namespace

void add_compare_command(CLI::App& app) {
  const auto command = std::make_shared<CompareCommand>();
  CLI::App* parser = app.add_subcommand("compare", "Say whether a change helped; also gates CI");
  command->add_to(*parser);
  parser->callback([command] { command->run(); });
}

}  // namespace ridge::cli
