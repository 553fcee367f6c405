#include "collect/amd/rocprofv3_collector.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "collect/amd/rocprofv3_command.h"
#include "collect/scratch_folder.h"
#include "collect/system_files.h"
#include "import/rocprofv3.h"

namespace ridge::amd {
namespace {

constexpr Release kRotationRelease{7, 0};
constexpr Release kStochasticRelease{7, 0};
constexpr Release kAttachRelease{7, 1};

/// The process itself reads the definitions and writes the results, and dies if it cannot.
void require_shared_folder(int64_t pid, const fs::path& scratch) {
  const fs::path process = fs::path("/proc") / std::to_string(pid);
  struct stat status{};
  if (stat(process.c_str(), &status) != 0) throw InputError("there is no process {}", pid);
  if (status.st_uid != geteuid()) {
    throw InputError("process {} is another user's; run Ridge as user {}", pid, status.st_uid);
  }
  if (!is_present(process / "root" / scratch.relative_path())) {
    throw InputError(
        "process {} cannot see {}. Run Ridge in its container, or set TMPDIR to a folder that both "
        "have",
        pid, scratch.parent_path().native());
  }
}

void launch(const Command& command, const RunPlan& plan) {
  try {
    run_to_success(command);
  } catch (const Error& error) {
    // Ctrl-C is one of rocprofv3's ways to detach.
    if (!plan.attachment || error.status() != Status::kInterrupted) throw;
  }
}

/// rocprofv3 does not notice a full disk. Cut JSON fails to parse, but cut CSV may look sound.
void require_whole_files(const fs::path& scratch) {
  for (const fs::path& path : fs::recursive_directory_iterator(scratch)) {
    if (path.extension() != ".csv") continue;
    std::ifstream file(path);
    if (file.seekg(-1, std::ios::end).get() == '\n') continue;
    throw InputError("rocprofv3 left {} cut short. If {} is full, set TMPDIR to a larger disk",
                     path.filename().native(), scratch.parent_path().native());
  }
}

void require_results(const Run& run, const RunPlan& plan, std::string_view program) {
  if (run.tables.empty()) {
    throw InputError(
        "rocprofv3 recorded no kernel of {}. It launched none, or ended without running its exit "
        "handlers",
        program);
  }
  if (plan.sampling && !run.pc_samples) {
    throw InputError(
        "rocprofv3 took no sample. Try a shorter --pc-sampling-interval; 'rocprofv3 --list-avail' "
        "says if this GPU and firmware can sample");
  }
}

/// A workload describes one device, and its peaks would be wrong for any other.
void require_device(const Execution& execution, const Device& device) {
  for (size_t shape = 0; shape < execution.run.shapes.size(); ++shape) {
    const auto agent = execution.agents.find(execution.run.shapes[shape].gpu);
    if (agent == execution.agents.end() || agent->second.kind() == device.kind()) continue;
    throw InputError(
        "the program used a {} that is unlike the {} which was to be profiled. Set "
        "ROCR_VISIBLE_DEVICES to GPUs of one kind",
        agent->second.arch, device.model);
  }
}

/// In one order, so that the same counters of several runs make one pass.
void restore_names(Run& run, const SpeltGroups& counters) {
  for (SampleTable& table : run.tables) {
    for (Counter& counter : table.counters) {
      const auto own = counters.recorded_names.find(counter.name);
      if (own != counters.recorded_names.end()) counter.name = own->second;
    }
    std::ranges::sort(table.counters, natural_less, &Counter::name);
  }
}

}  // namespace

Rocprofv3Collector::Rocprofv3Collector(Rocm rocm, Device device, const Chip& chip)
    : rocm_(std::move(rocm)), device_(std::move(device)), chip_(chip) {}

Sharing Rocprofv3Collector::sharing() const {
  return rocm_.release >= kRotationRelease ? Sharing::kRotation : Sharing::kNone;
}

const StockCounters& Rocprofv3Collector::stock() const {
  if (chip_.counter_slots().empty()) {
    throw InputError(
        "Ridge collects counters on MI100 and later Instinct GPUs, and this is a {}. 'ridge trace' "
        "works on it",
        chip_.arch());
  }
  return stock_ ? *stock_ : stock_.emplace(rocm_.root, chip_);
}

bool Rocprofv3Collector::has_counter(std::string_view name) const {
  return stock().can_read(name) &&
         (!name.ends_with(kAccumulatorSuffix) ||
          rocm_.release >= parse_release(chip_.with_words("{accumulators_since_rocm}")));
}

void Rocprofv3Collector::require_release(Release release, std::string_view feature) const {
  if (rocm_.release >= release) return;
  throw UsageError("{} needs ROCm {}.{} or later, and this is {}", feature, release.major,
                   release.minor, rocm_.version.empty() ? "an unknown release" : rocm_.version);
}

void Rocprofv3Collector::check(const RunPlan& plan) const {
  if (plan.replay == Replay::kKernel) {
    throw UsageError(
        "kernel replay is for NVIDIA GPUs; leave out --replay, or use --replay application");
  }
  if (plan.replay == Replay::kRotation && plan.groups.size() > 1) {
    require_release(kRotationRelease, "--iteration-multiplexing");
  }
  if (plan.sampling) {
    const bool stochastic = plan.sampling->method == PcSamples::Method::kStochastic;
    if (!chip_.facts().contains(stochastic ? "stochastic_sampling" : "host_trap_sampling")) {
      throw UsageError(
          "{} cannot sample so: host_trap needs an MI200 or later, and stochastic an MI300 or "
          "later",
          device_.model);
    }
    if (stochastic) {
      require_release(kStochasticRelease,
                      "stochastic sampling, unlike --pc-sampling-method host_trap,");
    }
  }
  if (!plan.attachment) return;
  require_release(kAttachRelease, "--attach-pid");
  if (plan.sampling && !plan.groups.empty()) {
    throw UsageError(
        "a process can be attached for counters or for samples, not both; -b 21 takes samples "
        "alone");
  }
  if (plan.replay == Replay::kApplication && plan.groups.size() > 1) {
    throw UsageError("a running process cannot be replayed; leave out --replay");
  }
}

std::vector<Run> Rocprofv3Collector::run(const Command& application, const RunPlan& plan) {
  const std::string program = plan.attachment ? fmt::format("process {}", plan.attachment->pid)
                                              : application.arguments.front();
  // rocprofv3 would answer with a Python traceback.
  if (!plan.attachment && find_program(program).empty()) {
    throw InputError("cannot run {}: there is no such program", program);
  }

  const ScratchFolder scratch;
  if (plan.attachment) require_shared_folder(plan.attachment->pid, scratch.path());
  const auto xcds = static_cast<int64_t>(find_fact(device_.facts, "xcds").value_or(1));
  const SpeltGroups counters =
      plan.groups.empty() ? SpeltGroups() : stock().spell(plan.groups, xcds);

  launch(rocprofv3_command(rocm_, application, plan, counters, scratch.path()), plan);

  require_whole_files(scratch.path());
  const bool disturbs = !plan.groups.empty() || plan.sampling;
  Execution execution = read_rocprofv3_execution(
      output_folder(scratch.path()), disturbs ? Run::Role::kCounting : Run::Role::kTiming);
  require_results(execution.run, plan, program);
  require_device(execution, device_);
  restore_names(execution.run, counters);
  execution.run.name = "A later run";
  std::vector<Run> runs;
  runs.push_back(std::move(execution.run));
  return runs;
}

}  // namespace ridge::amd
