#include "cli/compare.h"

#include <CLI/CLI.hpp>
#include <memory>

#include "analysis/comparison/comparison.h"
#include "analysis/comparison/plan.h"
#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/destination.h"
#include "cli/result_flags.h"
#include "output/json/documents.h"
#include "output/text/comparison_text.h"

namespace ridge {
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
void enforce(const Decision& decision) {
  if (decision.answer == Answer::kAccept) return;
  const Ruling& ruling = *std::ranges::find(decision.rulings, decision.answer, &Ruling::answer);
  throw Error(decision.answer == Answer::kReject ? Status::kCheckFailed : Status::kInconclusive,
              fmt::format("{}: {}", to_string(decision.answer), ruling.message));
}

class CompareCommand {
 public:
  void add_to(CLI::App& command);
  void run() const;

 private:
  ComparisonRequest request() const;
  WorkloadReport analyze(const std::string& path, const Query& query, const Catalog& catalog) const;
  void write(const Comparison& comparison) const;

  std::string before_;
  std::optional<std::string> after_;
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
                  "The workload after it. Without one, --pair compares kernels of BEFORE")
      ->type_name("");
  add("Comparison", "--pair", pairs_, "OLD=NEW",
      "Compare these two kernels, each selected as by -k")
      ->allow_extra_args(false);
  add("Comparison", "--tolerance", tolerance_, "PCT",
      "A change in time up to this counts as none (default 3)");
  add("Comparison", "--run-noise", run_noise_, "PCT",
      "How far two runs of the same code differ in time (default 1)");
  add("Comparison", "--per", per_, "UNIT",
      "Compare the time per run (default), per step of its loop, or per launch")
      ->transform(CLI::IsMember({"run", "step", "launch"}, CLI::ignore_case));
  add("Comparison", "--steps", steps_, "N,M",
      "The steps of BEFORE and of AFTER, where launches do not show them. Implies --per step")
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
  output_.add_to(command);
}

ComparisonRequest CompareCommand::request() const {
  if (!after_ && pairs_.empty()) {
    throw UsageError("name a second workload, or two kernels of this one with --pair");
  }
  // An unset variable in a script must not pass for a test.
  if (check_ && trim(*check_).empty()) throw UsageError("--check needs a command");
  ComparisonRequest request;
  std::ranges::transform(pairs_, std::back_inserter(request.pairs), parse_pair);
  for (const std::string& text : expectations_) request.expectations.emplace_back(text);
  if (tolerance_) request.tolerance_percent = parse_percent("--tolerance", *tolerance_);
  if (run_noise_) request.run_noise_percent = parse_percent("--run-noise", *run_noise_);
  for (const Basis basis : {Basis::kRun, Basis::kStep, Basis::kLaunch}) {
    if (per_ == to_string(basis)) request.basis = basis;
  }
  if (!steps_.empty()) {
    if (request.basis.value_or(Basis::kStep) != Basis::kStep) {
      throw UsageError("--steps goes with --per step, not with --per {}", *per_);
    }
    request.basis = Basis::kStep;
    request.steps = {static_cast<double>(steps_[0]), static_cast<double>(steps_[1])};
  }
  request.same_result = same_result_;
  if (gate_) request.fail_if_slower_percent = parse_percent("--fail-if-slower", *gate_);
  return request;
}

WorkloadReport CompareCommand::analyze(const std::string& path, const Query& query,
                                       const Catalog& catalog) const {
  const std::vector<Job> jobs = find_jobs(path);
  Report report;
  try {
    report = flags_.analyze(jobs, query, catalog);
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(path) != std::string_view::npos) throw;
    throw Error(error.status(), fmt::format("in {}: {}", path, error.what()));
  }
  if (report.workloads.size() == 1) return std::move(report.workloads.front());
  std::vector<std::string> names;
  for (const WorkloadReport& workload : report.workloads) names.push_back(workload.name);
  throw UsageError("{} holds {} workloads; name one of {}", path, names.size(), list_some(names));
}

void CompareCommand::write(const Comparison& comparison) const {
  TextOptions options = flags_.text_options();
  options.terminal = output_.terminal();
  const std::vector<fs::path> inputs = {comparison.workload.before->path,
                                        comparison.workload.after->path};
  write_to(output_.path(), inputs, [&](File& out) {
    if (output_.is_json()) return write_json(comparison, out);
    write_comparison(comparison, options, out);
  });
}

void CompareCommand::run() const {
  ComparisonRequest wanted = request();
  Query asked = flags_.query();
  asked.blocks = blocks_;
  asked.every_block = asked.every_channel = all_;
  const Catalog catalog = flags_.catalog();
  if (check_) wanted.check = run_check(*check_);

  const ComparisonPlan plan(asked, wanted, catalog);
  const WorkloadReport before = analyze(before_, plan.query_before(), catalog);
  const WorkloadReport after = analyze(after_.value_or(before_), plan.query_after(before), catalog);
  const Comparison comparison = compare(before, after, plan.request(before));
  write(comparison);
  if (comparison.decision) enforce(*comparison.decision);
}

}  // namespace

void add_compare_command(CLI::App& app) {
  const auto command = std::make_shared<CompareCommand>();
  CLI::App* parser = app.add_subcommand("compare", "Say whether a change helped; also gates CI");
  command->add_to(*parser);
  parser->callback([command] { command->run(); });
}

void write_comparisons(const std::vector<Job>& jobs, const QueryFlags& flags, const Query& asked,
                       const Catalog& catalog, const TextOptions& options, File& out) {
  // There is no --pair here, and no decision rests on the guess.
  const ComparisonPlan plan(asked, {.pair_sole_kernels = true}, catalog);
  const WorkloadReport before =
      std::move(flags.analyze({jobs.front()}, plan.query_before(), catalog).workloads.front());
  // The first job is read again only if it is raw files, which may hold more workloads.
  const bool may_hold_more = jobs.front().sources.front().layout == Source::Layout::kRocprofv3;
  const Report others = flags.analyze({jobs.begin() + (may_hold_more ? 0 : 1), jobs.end()},
                                      plan.query_after(before), catalog);
  const ComparisonRequest request = plan.request(before);
  std::string_view gap;
  for (const WorkloadReport& after : std::span(others.workloads).subspan(may_hold_more ? 1 : 0)) {
    const Comparison comparison = compare(before, after, request);
    out.write(std::exchange(gap, "\n"));
    write_comparison(comparison, options, out);
  }
}

}  // namespace ridge
