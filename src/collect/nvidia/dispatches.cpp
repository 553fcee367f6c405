#include "collect/nvidia/dispatches.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.h"
#include "import/run_builder.h"

namespace ridge::nvidia {
namespace {

/// Tells compiled kernels apart as far as the trace can, since several may share a name.
using Variant = std::tuple<uint32_t, uint32_t, uint32_t>;

Variant variant_of(const protocol::Launch& launch) {
  return {launch.kernel, launch.registers, launch.shared_bytes};
}

/// Local memory is known only from replayed launches, and holds for the others of their kernel.
std::map<Variant, int64_t> local_bytes_by_variant(const ProcessLog& log) {
  std::map<Variant, int64_t> found;
  for (const protocol::Launch& launch : log.launches) {
    const protocol::Sample* sample = log.sample_of(launch);
    if (sample == nullptr || sample->local_bytes < 0) continue;
    const auto entry = found.try_emplace(variant_of(launch), sample->local_bytes).first;
    if (entry->second != sample->local_bytes) entry->second = kUnknown;
  }
  return found;
}

int64_t volume(const std::array<uint32_t, 3>& extent) {
  return int64_t{extent[0]} * extent[1] * extent[2];
}

/// For a replayed launch, the time of one execution.
double duration_of(const protocol::Launch& launch, const protocol::Sample* sample) {
  if (sample != nullptr) {
    return sample->duration_ns > 0 ? static_cast<double>(sample->duration_ns) : kAbsent;
  }
  const bool timed = launch.start_ns != 0 && launch.end_ns > launch.start_ns;
  return timed ? static_cast<double>(launch.end_ns - launch.start_ns) : kAbsent;
}

int64_t gpu_number(const protocol::Launch& launch, const ProcessLog& log,
                   std::span<const Gpu> gpus) {
  const auto used = log.gpus.find(launch.gpu);
  const auto known =
      used == log.gpus.end() ? gpus.end() : std::ranges::find(gpus, used->second.uuid, &Gpu::uuid);
  if (known == gpus.end()) {
    throw InputError(
        "the program used a GPU that Ridge cannot see. Give Ridge the program's "
        "CUDA_VISIBLE_DEVICES");
  }
  return known - gpus.begin();
}

void add_process(int64_t process, const ProcessLog& log, std::span<const Gpu> gpus,
                 RunBuilder& builder) {
  const std::map<Variant, int64_t> local_bytes = local_bytes_by_variant(log);
  int64_t id = 0;
  for (const protocol::Launch& launch : log.launches) {
    const protocol::Sample* sample = log.sample_of(launch);
    const auto local = local_bytes.find(variant_of(launch));
    const bool traced = sample == nullptr && launch.start_ns != 0;
    const DispatchRecord dispatch{
        .process = process,
        .id = id++,
        .gpu = gpu_number(launch, log, gpus),
        .kernel = log.kernel_of(launch),
        .launch = {.grid = volume(launch.blocks) * volume(launch.threads),
                   .workgroup = volume(launch.threads),
                   .lds = launch.shared_bytes,
                   .scratch = local != local_bytes.end() ? local->second : kUnknown,
                   .vgprs = launch.registers},
        .start = traced ? static_cast<int64_t>(launch.start_ns) : kUnknown,
        .duration = duration_of(launch, sample),
    };
    std::vector<Reading> readings;
    if (sample != nullptr) {
      for (const auto& [name, value] : sample->counters) {
        readings.push_back({builder.counter(name), value});
      }
    }
    builder.add(dispatch, readings);
  }
}

}  // namespace

std::vector<Run> to_runs(std::span<const ProcessLog> logs, std::span<const Gpu> gpus) {
  RunBuilder builder("kernel replay");
  int64_t process = 0;
  for (const ProcessLog& log : logs) add_process(process++, log, gpus, builder);
  return std::move(builder).finish();
}

}  // namespace ridge::nvidia
