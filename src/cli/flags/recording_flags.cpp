#include "cli/flags/recording_flags.h"

#include <unistd.h>

#include <chrono>

#include "base/error.h"
#include "base/number_text.h"
#include "base/process/interrupt.h"
#include "cli/commands/commands.h"
#include "cli/destination.h"
#include "cli/flags/flag_group.h"
#include "cli/job_rank.h"
#include "collect/checks.h"
#include "collect/operator_marking.h"
#include "collect/profile_notes.h"

namespace ridge::cli {
namespace {

/// Words each run's notice, with the time left at the pace of the run before.
class RunClock {
 public:
  std::string start(const collect::RunNotice& run) {
    const auto previous_start = std::exchange(start_, Clock::now());
    if (!run.runs) return fmt::format("run {}: {}", run.number, run.purpose);
    std::string text = fmt::format("run {} of {}: {}", run.number, *run.runs, run.purpose);
    if (run.number == 1) return text;
    const std::chrono::duration<double, std::nano> left =
        (start_ - previous_start) * (*run.runs - run.number + 1);
    // The first run does not count, and so is the fastest.
    return text + fmt::format("; {} {} left", run.number == 2 ? "at least" : "about",
                              brief_duration(left.count()));
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_;
};

/// Where a profile that did not end well has left things, as sentences that follow the reason.
std::string whereabouts(const WorkloadTarget& workload, bool can_resume) {
  std::string text = fmt::format("What was measured is in {}{}", workload.written().native(),
                                 can_resume ? ", and --resume adds the runs that are left" : "");
  if (const fs::path spared = workload.spared(); !spared.empty()) {
    text += fmt::format(". The earlier workload is still in {}", spared.native());
  }
  return text;
}

}  // namespace

void RecordingFlags::add_to(CLI::App& command) {
  const FlagGroup group{command};
  if (has_program()) target.name = fs::path(application_.arguments.front()).filename();
  group.option("-n,--name", target.name, "NAME",
               "Write the workload to workloads/NAME/MODEL (default: the program's name)");
  group.option("-p,--path,--output-directory", target.folder, "DIR",
               "Write it here instead; may hold %rank%, %hostname%, %gpumodel%, %env{NAME}%");
  command.add_flag("--overwrite", target.overwrite, "Replace a workload that is there");
  auto* attach =
      group.option("--attach-pid", attach_pid_, "PID", "Measure a running process instead")
          ->check(CLI::PositiveNumber.description(""));
  group
      .option("--attach-duration-msec", attach_duration_ms_, "MS",
              "Detach after this many milliseconds, instead of on Enter")
      ->check(CLI::PositiveNumber.description(""))
      ->needs(attach);
  command
      .add_flag("--operators,--torch-trace,--triton-trace,--ml-api-trace", operators_,
                "Also record which PyTorch operator, module and Python line launched each kernel")
      ->excludes(attach);
  command.add_flag("-q,--quiet", quiet_, "Show no progress");
  command.add_flag("-V,--verbose", verbosity_, "Show the counters and filters of each run");
  command.footer("The program and its arguments follow --, and reach it unchanged.");
}

void RecordingFlags::check() const {
  if (!has_program()) throw UsageError("name the program after --, as in -n NAME -- APP ARGS");
  target.check();
  if (attach_pid_ && !application_.arguments.empty()) {
    throw UsageError("--attach-pid takes the place of a program; leave one out");
  }
}

std::optional<collect::Attachment> RecordingFlags::attachment() const {
  if (!attach_pid_) return std::nullopt;
  return collect::Attachment{*attach_pid_, attach_duration_ms_};
}

collect::Machine RecordingFlags::ready_machine(const Catalog& catalog) const {
  collect::Machine machine = collect::inspect_machine(catalog, application_.arguments);
  for (const collect::Check& danger :
       collect::require_ready(machine, {.attach = attach_pid_.has_value()})) {
    warn(fmt::format("{}. {}", danger.finding, danger.remedy));
  }
  return machine;
}

Device RecordingFlags::describe(const collect::Collector& collector) const {
  Device device = collector.device();
  device.details.emplace_back("workload_name", target.name);
  device.details.emplace_back("command", attach_pid_ ? fmt::format("process {}", *attach_pid_)
                                                     : join(application_.arguments, " "));
  return device;
}

void RecordingFlags::say(std::string_view progress) const {
  if (!quiet_) warn(progress);
}

void RecordingFlags::record(collect::Collector& collector, const Chip& chip,
                            collect::Request request, Recording start,
                            WorkloadTarget& workload) const {
  const std::optional<JobRank> job = find_job_rank();
  request.attachment = attachment();
  request.one_run = job || request.attachment;

  RunClock clock;
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  const auto before_run = [&](const collect::RunNotice& run) {
    // Each run gets the same input, if that is a file.
    if (input_start >= 0) lseek(STDIN_FILENO, input_start, SEEK_SET);
    say(clock.start(run));
    if (verbosity_ == 0) return;
    for (const collect::CounterGroup& group : run.plan.groups) {
      say("  counters: " + join(group, " "));
    }
    for (const std::string& kernel : run.plan.filter.kernels) say("  kernels with: " + kernel);
    for (const IdRange& range : run.plan.filter.dispatches) {
      say("  dispatches: " + to_string(range));
    }
  };
  const auto keep = [&](const Recording& so_far) { workload.write(so_far); };
  Ending ending;
  const auto stopped = [&](const Ending& how) { ending = how; };

  bool unfinished = false;
  try {
    const HeldInterrupts interrupts;
    const Recording recording = collect::measure(
        collector, chip, operators_ ? collect::with_operator_marking(application_) : application_,
        request, std::move(start),
        {before_run, keep, stopped, warn, std::bind_front(&RecordingFlags::say, this)});
    workload.write(recording);
    if (operators_) collect::check_operator_marking(recording, warn);
    unfinished = collect::is_unfinished(recording);
  } catch (const Error& error) {
    if (workload.written().empty()) throw;
    throw Error(error.status(),
                fmt::format("{}. {}", error.what(), whereabouts(workload, /*can_resume=*/true)));
  }
  const bool awaits_launch = unfinished && ending.is_success();
  say(fmt::format("wrote {}{}", workload.written().native(),
                  awaits_launch ? "; repeat the whole launch with --resume for the next run" : ""));
  // Ranks share one terminal, and only their sum is worth a screen.
  if (!job) print_default_analysis(workload.written());
  if (!ending.is_success()) {
    throw InputError("{}. {}", ending.failure, whereabouts(workload, unfinished));
  }
}

}  // namespace ridge::cli
