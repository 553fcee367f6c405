// CUPTI's PC sampling, SASS metrics and checkpoints on the stand-in GPU.
//
// Every kernel has one instruction that matters, its second. For each unit of work that instruction
// has one lane and half a sector where an eighth would do, and of every four samples it has three,
// in which it waits for a load. The first instruction issues in the fourth.
// STAND_IN_WAITS_AT, as SYMBOL OFFSET, moves one kernel's waiting samples.

#include <cupti_pcsampling.h>
#include <cupti_sass_metrics.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "gpu.h"

namespace {

using stand_in::require;

constexpr uint32_t kSecondInstruction = 16;
/// This lies after every kernel's last instruction, and has counts of 0.
constexpr uint32_t kPadding = 0x10000;
/// Samples carry all of it, and counts only the lower half.
constexpr uint64_t kChecksum = 0x1234'5678'9abc'def0;

constexpr std::array kReasons = {
    "smsp__pcsamp_sample_count",
    "smsp__pcsamp_warps_issue_stalled_selected",
    "smsp__pcsamp_warps_issue_stalled_long_scoreboard",
    "smsp__pcsamp_warps_issue_stalled_long_scoreboard_not_issued",
};

struct Metric {
  std::string_view name;
  /// This is for 32 units of work.
  uint64_t value = 0;
};
constexpr auto kMetrics = std::to_array<Metric>({
    {"smsp__sass_inst_executed", 1},
    {"smsp__sass_thread_inst_executed", 32},
    {"smsp__sass_sectors_mem_global", 16},
    {"smsp__sass_sectors_mem_global_ideal", 4},
    {"smsp__sass_sectors_mem_local"},
    {"smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared"},
    {"smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal"},
});

struct Sampler {
  uint32_t period = 0;
  bool is_started = false;
  std::optional<stand_in::Launch> seen;
};

std::optional<Sampler> sampler;
bool was_enabled = false;
bool was_started = false;
/// This says for each kernel that has run whether samples can be placed in it.
std::map<std::string, bool> is_placeable;
bool is_configured = false;
bool is_patching = false;
std::optional<stand_in::Launch> patched;

uint32_t waiting_place(const std::string& symbol) {
  const char* setting = std::getenv("STAND_IN_WAITS_AT");
  if (setting == nullptr || !std::string_view(setting).starts_with(symbol + " ")) {
    return kSecondInstruction;
  }
  return std::stoi(setting + symbol.size());
}

void read_samples(CUpti_PCSamplingData& data) {
  data.totalNumPcs = data.remainingNumPcs = 0;
  const std::optional<stand_in::Launch> launch = std::exchange(sampler->seen, {});
  if (!launch || !is_placeable.at(launch->kernel->symbol)) return;
  const auto quarter = static_cast<uint32_t>(1 + (launch->units() >> sampler->period));
  const auto add = [&](uint32_t offset, std::initializer_list<CUpti_PCSamplingStallReason> stalls) {
    CUpti_PCSamplingPCData& pc = data.pPcData[data.totalNumPcs++];
    pc.cubinCrc = kChecksum;
    pc.pcOffset = offset;
    pc.functionName = const_cast<char*>(launch->kernel->symbol.c_str());
    pc.stallReasonCount = stalls.size();
    std::ranges::copy(stalls, pc.stallReason);
  };
  add(0, {{1, quarter}});
  add(waiting_place(launch->kernel->symbol), {{2, 3 * quarter}});
}

void write_counts(uint32_t offset, uint64_t units, CUpti_SassMetrics_Data& data) {
  data.cubinCrc = static_cast<uint32_t>(kChecksum);
  data.functionName = patched.value().kernel->symbol.c_str();
  data.pcOffset = offset;
  for (size_t id = 0; id < kMetrics.size(); ++id) {
    data.pInstanceValues[id] = {id, kMetrics[id].value * units / 32};
  }
}

}  // namespace

bool stand_in::is_sampling_enabled() { return sampler.has_value(); }

void stand_in::measure_instructions(const Launch& launch, bool traced) {
  is_placeable.try_emplace(launch.kernel->symbol, sampler || !was_enabled);
  const bool is_sampling = sampler && sampler->is_started;
  // Each of these changes the code or takes the counters, and so would falsify the others.
  require(!(is_sampling || is_patching) ||
          (is_sampling != is_patching && !traced && !is_counting()));
  if (is_sampling) sampler->seen = launch;
  if (is_patching && !sampler) patched = launch;
}

// NOLINTBEGIN(readability-identifier-naming)

SUCCEEDS(cuptiGetCubinCrc(CUpti_GetCubinCrcParams* p), p->cubinCrc = kChecksum)

SUCCEEDS(cuptiPCSamplingEnable(CUpti_PCSamplingEnableParams*), require(!sampler), sampler.emplace(),
         was_enabled = true)
SUCCEEDS(cuptiPCSamplingDisable(CUpti_PCSamplingDisableParams*), sampler.reset())
SUCCEEDS(cuptiPCSamplingGetNumStallReasons(CUpti_PCSamplingGetNumStallReasonsParams* p),
         *p->numStallReasons = kReasons.size())
SUCCEEDS(cuptiPCSamplingStart(CUpti_PCSamplingStartParams*),
         sampler.value().is_started = was_started = true)
SUCCEEDS(cuptiPCSamplingStop(CUpti_PCSamplingStopParams*), sampler.value().is_started = false)
SUCCEEDS(cuptiPCSamplingGetData(CUpti_PCSamplingGetDataParams* p),
         read_samples(*static_cast<CUpti_PCSamplingData*>(p->pcSamplingData)))

CUptiResult cuptiPCSamplingGetStallReasons(CUpti_PCSamplingGetStallReasonsParams* p) {
  for (uint32_t i = 0; i < kReasons.size(); ++i) {
    p->stallReasonIndex[i] = i;
    std::strncpy(p->stallReasons[i], kReasons[i], CUPTI_STALL_REASON_STRING_SIZE);
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingSetConfigurationAttribute(CUpti_PCSamplingConfigurationInfoParams* p) {
  for (const auto& setting : std::span(p->pPCSamplingConfigurationInfo, p->numAttributes)) {
    if (setting.attributeType != CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD) {
      continue;
    }
    sampler.value().period = setting.attributeData.samplingPeriodData.samplingPeriod;
  }
  return sampler->period >= 5 && sampler->period <= 31 ? CUPTI_SUCCESS
                                                       : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiSassMetricsGetProperties(CUpti_SassMetrics_GetProperties_Params* p) {
  const auto* found = std::ranges::find(kMetrics, p->pMetricName, &Metric::name);
  p->metric.metricId = found - kMetrics.begin();
  return found == kMetrics.end() ? CUPTI_ERROR_INVALID_METRIC_NAME : CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsSetConfig(CUpti_SassMetricsSetConfig_Params*) {
  return std::exchange(is_configured, true) ? CUPTI_ERROR_OUT_OF_MEMORY : CUPTI_SUCCESS;
}

SUCCEEDS(cuptiSassMetricsEnable(CUpti_SassMetricsEnable_Params*), require(was_started),
         is_patching = true)
SUCCEEDS(cuptiSassMetricsDisable(CUpti_SassMetricsDisable_Params*), is_patching = false,
         patched.reset())
SUCCEEDS(cuptiSassMetricsGetDataProperties(CUpti_SassMetricsGetDataProperties_Params* p),
         p->numOfPatchedInstructionRecords = patched ? 2 : 0, p->numOfInstances = kMetrics.size())
SUCCEEDS(cuptiSassMetricsFlushData(CUpti_SassMetricsFlushData_Params* p),
         write_counts(kSecondInstruction, patched.value().units(), p->pMetricsData[0]),
         write_counts(kPadding, 0, p->pMetricsData[1]))

// NOLINTEND(readability-identifier-naming)
