// CUPTI's callbacks and trace on the stand-in GPU.

#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "gpu.h"

namespace {

struct State {
  const std::map<CUpti_CallbackId, const char*> functions = {
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, "cuLaunchKernel"},
      {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, "cuLaunchKernelEx"},
      {CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, "cuGraphInstantiateWithFlags"},
      {CUPTI_DRIVER_TRACE_CBID_cuGraphNodeSetEnabled, "cuGraphNodeSetEnabled"},
      {CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, "cuGraphLaunch"},
      {CUPTI_DRIVER_TRACE_CBID_cuMemcpyHtoD_v2, "cuMemcpyHtoD_v2"},
      {CUPTI_DRIVER_TRACE_CBID_cuMemsetD8Async, "cuMemsetD8Async"},
      {CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, "cuMemAlloc_v2"},
      {CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged, "cuMemAllocManaged"},
      {CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, "cuMemFree_v2"},
      {CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, "cuMemHostAlloc"},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize, "cuStreamSynchronize"},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, "cuStreamBeginCapture_v2"},
      {CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, "cuStreamEndCapture"},
  };

  CUpti_CallbackFunc subscriber = nullptr;
  std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> followed;
  uint32_t last_call = 0;
  bool has_module = false;
  stand_in::Memory memory;
  uint64_t now_ns = 1;

  std::set<CUpti_ActivityKind> traced_kinds;
  std::set<CUpti_CallbackId> traced_calls;
  uint32_t last_range = 0;
  std::vector<uint32_t> open_ranges;

  CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
  std::mutex activities_mutex;
  std::vector<std::vector<uint8_t>> activities;
} state;

thread_local bool in_call = false;

template <class Activity>
void record(const Activity& activity) {
  const std::scoped_lock lock(state.activities_mutex);
  const auto* bytes = reinterpret_cast<const uint8_t*>(&activity);
  state.activities.emplace_back(bytes, bytes + sizeof(activity));
}

int record_range_edge(CUpti_ActivityFlag edge, const char* name) {
  CUpti_ActivityMarker2 activity{.kind = CUPTI_ACTIVITY_KIND_MARKER,
                                 .flags = edge,
                                 .timestamp = state.now_ns,
                                 .id = state.open_ranges.back(),
                                 .name = name};
  activity.objectId.pt.threadId = gettid();
  if (state.traced_kinds.contains(activity.kind)) record(activity);
  return 0;
}

int push_range(const char* name) {
  state.open_ranges.push_back(++state.last_range);
  return record_range_edge(CUPTI_ACTIVITY_FLAG_MARKER_START, name);
}

int push_described_range(const nvtxEventAttributes_t* attributes) {
  return push_range(attributes->message.ascii);
}

int pop_range() {
  record_range_edge(CUPTI_ACTIVITY_FLAG_MARKER_END, nullptr);
  state.open_ranges.pop_back();
  return 0;
}

}  // namespace

namespace stand_in {

CUresult call_driver(CUpti_CallbackId id, const void* params, const char* symbol,
                     const std::function<CUresult()>& body) {
  // The calls that a callback makes are reported too, but here they take no time.
  const bool is_nested = std::exchange(in_call, true);
  const uint32_t call = is_nested ? state.last_call : ++state.last_call;
  CUresult result = CUDA_SUCCESS;
  uint64_t scratch = 0;
  CUpti_CallbackData data{CUPTI_API_ENTER,
                          state.functions.at(id),
                          params,
                          &result,
                          symbol,
                          context(),
                          1,
                          &scratch,
                          call};
  const bool followed = state.followed.contains({CUPTI_CB_DOMAIN_DRIVER_API, id});
  if (followed) state.subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  if (!is_nested && state.traced_calls.contains(id)) {
    record(CUpti_ActivityAPI{CUPTI_ACTIVITY_KIND_DRIVER, id, state.now_ns, state.now_ns + kCallNs,
                             static_cast<uint32_t>(getpid()), static_cast<uint32_t>(gettid()),
                             state.last_call});
  }
  if (!is_nested) state.now_ns += kCallNs;
  result = body();
  data.callbackSite = CUPTI_API_EXIT;
  if (followed) state.subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  in_call = is_nested;
  return result;
}

void announce_context() {
  constexpr CUpti_CallbackId kCreated = CUPTI_CBID_RESOURCE_CONTEXT_CREATED;
  if (!state.followed.contains({CUPTI_CB_DOMAIN_RESOURCE, kCreated})) return;
  const CUpti_ResourceData data{context()};
  state.subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, kCreated, &data);
}

void load_module() {
  constexpr CUpti_CallbackId kLoaded = CUPTI_CBID_RESOURCE_MODULE_LOADED;
  const char* path = std::getenv("STAND_IN_CUBIN");
  if (std::exchange(state.has_module, true) || path == nullptr) return;
  if (!state.followed.contains({CUPTI_CB_DOMAIN_RESOURCE, kLoaded})) return;
  std::ifstream file(path, std::ios::binary);
  const std::string cubin(std::istreambuf_iterator<char>(file), {});
  CUpti_ModuleResourceData module{1, cubin.size(), cubin.data()};
  const CUpti_ResourceData data{.context = context(), .resourceDescriptor = &module};
  state.subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, kLoaded, &data);
}

Memory& memory() { return state.memory; }

bool fails(const char* function) {
  const char* failing = std::getenv("STAND_IN_FAILS");
  return failing != nullptr && std::strstr(failing, function) != nullptr;
}

void execute(const Launch& launch) {
  const bool traced = state.traced_kinds.contains(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  count(launch, traced);
  measure_instructions(launch, traced);
  state.memory.units += launch.units();
  CUpti_ActivityKernel10 activity{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
  activity.name = launch.kernel->symbol.c_str();
  activity.correlationId = state.last_call;
  activity.registersPerThread = kRegisters + 2;
  activity.gridX = launch.blocks;
  activity.blockX = launch.threads;
  activity.gridY = activity.gridZ = activity.blockY = activity.blockZ = 1;
  activity.graphId = launch.in_graph ? 1 : 0;
  activity.start = state.now_ns;
  activity.end = state.now_ns +=
      launch.units() + (std::exchange(state.memory.is_cold, false) ? kColdNs : 0);
  if (traced) record(activity);
}

void copy_to_device(uint64_t bytes) {
  CUpti_ActivityMemcpy6 activity{.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                                 .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                                 .bytes = bytes,
                                 .start = state.now_ns,
                                 .correlationId = state.last_call};
  activity.end = state.now_ns += bytes;
  if (state.traced_kinds.contains(activity.kind)) record(activity);
}

}  // namespace stand_in

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
  *table[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *table[NVTX_CBID_CORE_RangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push_described_range);
  *table[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}

SUCCEEDS(cuptiGetTimestamp(uint64_t* now_ns), *now_ns = state.now_ns)
SUCCEEDS(cuptiGetResultString(CUptiResult, const char** text), *text = "CUPTI_ERROR")
SUCCEEDS(cuptiGetDeviceId(CUcontext, uint32_t* ordinal), *ordinal = 0)
SUCCEEDS(cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*),
         state.subscriber = callback)
SUCCEEDS(cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                             CUpti_CallbackId id),
         state.followed.emplace(domain, id))

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || !state.functions.contains(id)) {
    return CUPTI_ERROR_INVALID_PARAMETER;
  }
  *name = state.functions.at(id);
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiSetThreadIdType(CUpti_ActivityThreadIdType))

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (stand_in::is_sampling_enabled()) return CUPTI_ERROR_NOT_COMPATIBLE;
  state.traced_kinds.insert(kind);
  return CUPTI_SUCCESS;
}

SUCCEEDS(cuptiActivityDisable(CUpti_ActivityKind kind), state.traced_kinds.erase(kind))
SUCCEEDS(cuptiActivityEnableRuntimeApi(CUpti_CallbackId, uint8_t))
SUCCEEDS(cuptiActivityEnableDriverApi(CUpti_CallbackId id, uint8_t), state.traced_calls.insert(id))
SUCCEEDS(cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t* dropped), *dropped = 0)
SUCCEEDS(cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                        CUpti_BuffersCallbackCompleteFunc complete),
         state.request_buffer = request, state.complete_buffer = complete)

// One buffer for each record, the newest first, since the real order is arbitrary.
CUptiResult cuptiActivityFlushAll(uint32_t) {
  const std::scoped_lock lock(state.activities_mutex);
  for (; !state.activities.empty(); state.activities.pop_back()) {
    const std::vector<uint8_t>& activity = state.activities.back();
    uint8_t* buffer = nullptr;
    size_t size = 0;
    size_t most = 0;
    state.request_buffer(&buffer, &size, &most);
    std::memcpy(buffer, activity.data(), activity.size());
    state.complete_buffer(nullptr, 0, buffer, size, activity.size());
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t, CUpti_Activity** record) {
  if (*record != nullptr) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(buffer);
  return CUPTI_SUCCESS;
}

// NOLINTEND(readability-identifier-naming)
