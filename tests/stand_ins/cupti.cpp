// CUPTI's side of the stand-in GPU.

#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "gpu.h"

namespace {

const std::map<CUpti_CallbackId, const char*> kFunctions = {
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, "cuLaunchKernel"},
    {CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, "cuGraphLaunch"},
    {CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, "cuStreamBeginCapture_v2"},
    {CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, "cuStreamEndCapture"},
};

CUpti_CallbackFunc subscriber = nullptr;
std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> enabled;
uint32_t last_call = 0;

CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
std::vector<CUpti_ActivityKernel10> activities;
uint64_t now_ns = 1;

bool counting = false;
/// The threads of each launch since counting started.
std::vector<int> counted;

bool is_known(std::string_view counter) {
  const char* lacking = std::getenv("STAND_IN_LACKS");
  return counter.ends_with(".sum") && (lacking == nullptr || counter != lacking);
}

double value_of(std::string_view counter, double threads) {
  if (counter == "gpu__time_duration.sum") return threads + stand_in::kCountingNs;
  if (counter == "dram__bytes_read.sum") return threads * stand_in::kBytesPerThread;
  if (counter == "sm__warps_launched.sum") return threads / 32;
  return 0;
}

}  // namespace

namespace stand_in {

CUresult call_driver(CUpti_CallbackId id, const void* params, const char* symbol,
                     const std::function<CUresult()>& body) {
  CUresult result = CUDA_SUCCESS;
  uint64_t scratch = 0;
  CUpti_CallbackData data{CUPTI_API_ENTER, kFunctions.at(id), params, &result, symbol, context(), 1,
                          &scratch,        ++last_call};
  const bool followed = enabled.contains({CUPTI_CB_DOMAIN_DRIVER_API, id});
  if (followed) subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  result = body();
  data.callbackSite = CUPTI_API_EXIT;
  if (followed) subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

void announce_context() {
  if (!enabled.contains({CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED})) return;
  const CUpti_ResourceData data{context()};
  subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &data);
}

void execute(const Kernel& kernel, int blocks, int threads, bool in_graph) {
  CUpti_ActivityKernel10& activity = activities.emplace_back();
  activity.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  activity.name = kernel.symbol.c_str();
  activity.correlationId = last_call;
  activity.registersPerThread = kRegisters;
  activity.gridX = blocks;
  activity.blockX = threads;
  activity.gridY = activity.gridZ = activity.blockY = activity.blockZ = 1;
  activity.graphId = in_graph ? 1 : 0;
  if (counting) {
    // A replayed launch is traced with no times.
    counted.push_back(blocks * threads);
  } else {
    activity.start = now_ns;
    activity.end = now_ns += static_cast<uint64_t>(blocks) * threads;
  }
}

}  // namespace stand_in

// NOLINTBEGIN(readability-identifier-naming)

/// Defines a function that succeeds once it has run the given statements.
#define SUCCEEDS(signature, ...) \
  CUptiResult signature {        \
    __VA_ARGS__;                 \
    return CUPTI_SUCCESS;        \
  }

SUCCEEDS(cuptiGetResultString(CUptiResult, const char** text), *text = "CUPTI_ERROR")
SUCCEEDS(cuptiGetDeviceId(CUcontext, uint32_t* ordinal), *ordinal = 0)
SUCCEEDS(cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*),
         subscriber = callback)
SUCCEEDS(cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                             CUpti_CallbackId id),
         enabled.emplace(domain, id))

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain, uint32_t id, const char** name) {
  if (!kFunctions.contains(id)) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = kFunctions.at(id);
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiActivityEnable(CUpti_ActivityKind))
SUCCEEDS(cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t* dropped), *dropped = 0)
SUCCEEDS(cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                        CUpti_BuffersCallbackCompleteFunc complete),
         request_buffer = request, complete_buffer = complete)

// One buffer for each record, the newest first, since the real order is arbitrary.
CUptiResult cuptiActivityFlushAll(uint32_t) {
  for (; !activities.empty(); activities.pop_back()) {
    uint8_t* buffer = nullptr;
    size_t size = 0;
    size_t most = 0;
    request_buffer(&buffer, &size, &most);
    std::memcpy(buffer, &activities.back(), sizeof(activities.back()));
    complete_buffer(nullptr, 0, buffer, size, sizeof(activities.back()));
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t, CUpti_Activity** record) {
  if (*record != nullptr) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(buffer);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params*) {
  return std::getenv("STAND_IN_DENIED") != nullptr ? CUPTI_ERROR_INSUFFICIENT_PRIVILEGES
                                                   : CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostGetMetricProperties(
    CUpti_Profiler_Host_GetMetricProperties_Params* p) {
  return is_known(p->pMetricName) ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_METRIC_NAME;
}

CUptiResult cuptiProfilerHostConfigAddMetrics(CUpti_Profiler_Host_ConfigAddMetrics_Params* p) {
  for (size_t i = 0; i < p->numMetrics; ++i) {
    if (!is_known(p->ppMetricNames[i])) return CUPTI_ERROR_INVALID_PARAMETER;
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostEvaluateToGpuValues(
    CUpti_Profiler_Host_EvaluateToGpuValues_Params* p) {
  for (size_t i = 0; i < p->numMetrics; ++i) {
    p->pMetricValues[i] = value_of(p->ppMetricNames[i], counted.at(p->rangeIndex));
  }
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params* p), p->pChipName = "GH100")
SUCCEEDS(cuptiProfilerGetCounterAvailability(CUpti_Profiler_GetCounterAvailability_Params*))
SUCCEEDS(cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params*))
SUCCEEDS(cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params*))
SUCCEEDS(cuptiProfilerHostGetConfigImage(CUpti_Profiler_Host_GetConfigImage_Params*))

SUCCEEDS(cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params* p),
         p->pRangeProfilerObject = reinterpret_cast<CUpti_RangeProfiler_Object*>(&counted))
SUCCEEDS(cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params*))
SUCCEEDS(cuptiRangeProfilerCounterDataImageInitialize(
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params*))
SUCCEEDS(cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params*))
SUCCEEDS(cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params*), counting = true,
         counted.clear())
SUCCEEDS(cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params*), counting = false)
SUCCEEDS(cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params*))
SUCCEEDS(cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params* p),
         p->numTotalRanges = counted.size())
SUCCEEDS(cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params*), if (counting) std::abort())

// NOLINTEND(readability-identifier-naming)
