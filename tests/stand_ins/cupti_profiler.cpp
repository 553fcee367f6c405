// CUPTI's counters on the stand-in GPU.

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu.h"

using stand_in::require;
using Counters = std::set<std::string, std::less<>>;

namespace {

/// Each call that adds counters gets passes of its own.
struct Config {
  Counters counters;
  Counters of_first_pass;
  size_t passes = 0;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): CUPTI's name.
struct CUpti_Profiler_Host_Object {
  Config config;
};

namespace {

constexpr std::string_view kTime = "gpu__time_duration.sum";
constexpr size_t kCountersPerPass = 8;
/// Over all the SMs.
constexpr double kCyclesPerNs = 1.98 * 132;

struct Range {
  stand_in::Launch launch;
  Config config;
  bool traced = false;
  bool cold = false;
  /// The memory held this before the dispatch.
  uint64_t input = 0;
};

/// An image holds an index of `configs`; or, for counter data, how many of `ranges` it has.
using Image = size_t;

struct Session {
  int lock = -1;
  bool replays = false;
  size_t capacity = 0;
  uint8_t* data = nullptr;
  std::optional<Config> config;
  bool has_patched = false;
  bool is_doomed = false;
  /// Until its first dispatch, counted or not. A new session empties the L2.
  bool cold = true;
  bool in_pass = false;
  bool counting = false;
  std::vector<Range> unflushed;
  /// These are the passes that the caller has made of a configuration of several, and the first.
  size_t passes = 0;
  std::vector<Range> of_first_pass;
};

std::vector<Config> configs;
std::optional<Session> session;
std::vector<Range> ranges;

Image read_image(const uint8_t* bytes) {
  Image image = 0;
  std::memcpy(&image, bytes, sizeof(image));
  return image;
}

void write_image(uint8_t* bytes, Image image) { std::memcpy(bytes, &image, sizeof(image)); }

bool is_known(std::string_view counter) {
  const char* lacking = std::getenv("STAND_IN_LACKS");
  return counter.find('.') != counter.npos && (lacking == nullptr || counter != lacking);
}

bool patches_code(std::string_view counter) { return counter.find("_sass_") != counter.npos; }

/// Counters that patch the code share a pass with no others, not even with the time.
size_t passes_of(const Counters& counters) {
  const auto patching = static_cast<size_t>(std::ranges::count_if(counters, patches_code));
  const size_t timing = counters.count(kTime);
  const size_t others = counters.size() - patching - timing;
  return std::max(timing, (others + kCountersPerPass - 1) / kCountersPerPass) +
         (patching > 0 ? 1 : 0);
}

/// Of counters that need several passes, CUPTI 13.0 puts these in the first, and the elapsed cycles
/// in a later one.
Counters first_pass_of(Counters counters) {
  if (passes_of(counters) == 1) return counters;
  std::erase_if(counters, [](const std::string& name) {
    return name != kTime && name != "sm__cycles_active.sum";
  });
  return counters;
}

/// How long the kernel ran in the pass that has this counter.
double running_ns(std::string_view counter, const Range& range) {
  const char* delay = std::getenv("STAND_IN_FIRST_PASS_NS");
  const bool delayed = delay != nullptr && range.config.of_first_pass.contains(counter);
  return static_cast<double>(range.launch.units()) + (delayed ? std::stod(delay) : 0);
}

double value_of(std::string_view counter, const Range& range) {
  if (!range.config.counters.contains(counter)) return std::nan("");
  const auto units = static_cast<double>(range.launch.units());
  const int warps = range.launch.blocks * range.launch.threads / 32;
  const double time = running_ns(counter, range);
  if (counter == kTime) return time + stand_in::kCountingNs;
  if (counter == "sm__cycles_elapsed.sum") return (time + stand_in::kCountingNs) * kCyclesPerNs;
  if (counter == "sm__cycles_active.sum") return time * kCyclesPerNs;
  if (counter == "dram__bytes_read.sum") return units * stand_in::kBytesPerUnit;
  if (counter == "dram__bytes_write.sum") return range.cold ? units : 0;
  if (counter == "sm__warps_launched.sum") return warps;
  // The tracer's code is counted too, and keeps the counters' own patches out.
  if (counter == "sm__inst_executed.sum") return units / 32 + (range.traced ? 8.0 * warps : 0);
  if (counter == "smsp__sass_thread_inst_executed_op_fadd_pred_on.sum") {
    return range.traced ? 0 : units;
  }
  return 0;
}

void flush() {
  ranges.resize(read_image(session->data));
  for (const Range& range : session->unflushed) {
    if (ranges.size() < session->capacity) ranges.push_back(range);
  }
  session->unflushed.clear();
  write_image(session->data, ranges.size());
}

/// Every pass must make the same dispatches on the same memory. The last gives the values.
bool end_pass() {
  session->in_pass = false;
  if (session->passes == 0) session->of_first_pass = session->unflushed;
  require(std::ranges::equal(session->unflushed, session->of_first_pass, {}, &Range::input,
                             &Range::input));
  session->passes = (session->passes + 1) % session->config.value().passes;
  if (session->passes > 0) session->unflushed.clear();
  return session->passes == 0;
}

}  // namespace

bool stand_in::is_counting() { return session.has_value(); }

void stand_in::count(const Launch& launch, bool traced) {
  if (!session) return;
  const bool is_first = std::exchange(session->cold, false);
  const bool cold = session->replays ? std::getenv("STAND_IN_COLD_REPLAY") != nullptr : is_first;
  if (!session->counting) return;
  require(session->replays || session->in_pass);
  session->unflushed.push_back(
      {launch, session->config.value(), traced && !session->replays, cold, memory().units});
  if (session->replays) flush();
}

// NOLINTBEGIN(readability-identifier-naming)

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params*) {
  return std::getenv("STAND_IN_DENIED") != nullptr ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
                                                   : CUPTI_SUCCESS;
}

SUCCEEDS(cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params* p), p->pChipName = "GH100")
SUCCEEDS(cuptiProfilerHostGetSupportedChips(CUpti_Profiler_Host_GetSupportedChips_Params* p),
         static const char* const kChip = "GH100";
         p->ppChipNames = &kChip; p->numChips = 1)
SUCCEEDS(cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params* p),
         p->pHostObject = new CUpti_Profiler_Host_Object)
SUCCEEDS(cuptiProfilerHostDeinitialize(CUpti_Profiler_Host_Deinitialize_Params* p),
         delete p->pHostObject)

CUptiResult cuptiProfilerHostGetMetricProperties(
    CUpti_Profiler_Host_GetMetricProperties_Params* p) {
  return is_known(p->pMetricName) ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_METRIC_NAME;
}

CUptiResult cuptiProfilerHostConfigAddMetrics(CUpti_Profiler_Host_ConfigAddMetrics_Params* p) {
  const Counters added(p->ppMetricNames, p->ppMetricNames + p->numMetrics);
  if (!std::ranges::all_of(added, is_known)) return CUPTI_ERROR_INVALID_PARAMETER;
  Config& config = p->pHostObject->config;
  if (config.passes == 0) config.of_first_pass = first_pass_of(added);
  config.counters.insert(added.begin(), added.end());
  config.passes += passes_of(added);
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params* p),
         p->configImageSize = sizeof(Image))
SUCCEEDS(cuptiProfilerHostGetConfigImage(CUpti_Profiler_Host_GetConfigImage_Params* p),
         write_image(p->pConfigImage, configs.size()), configs.push_back(p->pHostObject->config))
SUCCEEDS(cuptiProfilerHostGetNumOfPasses(CUpti_Profiler_Host_GetNumOfPasses_Params* p),
         p->numOfPasses = configs.at(read_image(p->pConfigImage)).passes)

CUptiResult cuptiProfilerHostEvaluateToGpuValues(
    CUpti_Profiler_Host_EvaluateToGpuValues_Params* p) {
  for (size_t i = 0; i < p->numMetrics; ++i) {
    p->pMetricValues[i] = value_of(p->ppMetricNames[i], ranges.at(p->rangeIndex));
  }
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params*))
SUCCEEDS(cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params* p),
         p->counterDataSize = sizeof(Image))
SUCCEEDS(cuptiRangeProfilerCounterDataImageInitialize(
             CUpti_RangeProfiler_CounterDataImage_Initialize_Params* p),
         write_image(p->pCounterData, 0))
SUCCEEDS(cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params* p),
         p->numTotalRanges = read_image(p->pCounterDataImage))
SUCCEEDS(cuptiProfilerCounterDataImageCalculateScratchBufferSize(
    CUpti_Profiler_CounterDataImage_CalculateScratchBufferSize_Params*))
SUCCEEDS(cuptiProfilerCounterDataImageInitializeScratchBuffer(
    CUpti_Profiler_CounterDataImage_InitializeScratchBuffer_Params*))

// The processes that share a folder for temporary files share the GPU.
CUptiResult cuptiProfilerBeginSession(CUpti_Profiler_BeginSession_Params* p) {
  const int lock = open(std::filesystem::temp_directory_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
    close(lock);
    return CUPTI_ERROR_HARDWARE_BUSY;
  }
  session = {lock, p->replayMode == CUPTI_KernelReplay, p->maxRangesPerPass, p->pCounterDataImage};
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiProfilerEndSession(CUpti_Profiler_EndSession_Params*),
         require(!session->is_doomed && !session->in_pass), close(session->lock), session.reset())

CUptiResult cuptiProfilerSetConfig(CUpti_Profiler_SetConfig_Params* p) {
  require(!session->config && !session->in_pass);
  session->config = configs.at(read_image(p->pConfig));
  session->is_doomed |= session->has_patched;
  session->has_patched |= std::ranges::any_of(session->config->counters, patches_code);
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiProfilerUnsetConfig(CUpti_Profiler_UnsetConfig_Params*), session->config.reset())
SUCCEEDS(cuptiProfilerBeginPass(CUpti_Profiler_BeginPass_Params*), session->in_pass = true)
SUCCEEDS(cuptiProfilerEndPass(CUpti_Profiler_EndPass_Params* p),
         p->allPassesSubmitted = end_pass() ? 1 : 0)
SUCCEEDS(cuptiProfilerFlushCounterData(CUpti_Profiler_FlushCounterData_Params*), flush())
SUCCEEDS(cuptiProfilerEnableProfiling(CUpti_Profiler_EnableProfiling_Params*),
         session->counting = true)
SUCCEEDS(cuptiProfilerDisableProfiling(CUpti_Profiler_DisableProfiling_Params*),
         session->counting = false)

// NOLINTEND(readability-identifier-naming)
