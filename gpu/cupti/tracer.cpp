#include "cupti/tracer.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "cupti/pushed_ranges.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

using Way = protocol::Copy::Way;

/// CUPTI holds a buffer back until all its dispatches have ended, and on a busy GPU the newest
/// never have. So this much, some 150 dispatches, is what a kill can take beyond the last tick.
constexpr size_t kBufferBytes = 32 << 10;
constexpr std::chrono::milliseconds kFlushTimeout{500};

/// CUPTI's buffer callbacks take no user data.
Tracer* the_tracer = nullptr;

void CUPTIAPI provide_buffer(uint8_t** buffer, size_t* size, size_t* max_records) noexcept {
  // With a null buffer CUPTI drops records and counts them.
  *buffer = static_cast<uint8_t*>(std::malloc(kBufferBytes));
  *size = kBufferBytes;
  *max_records = 0;
}

void CUPTIAPI take_buffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t used) noexcept {
  the_tracer->write(buffer, used);
  std::free(buffer);
}

/// PyTorch makes twenty queries for each launch, and recording those would double the cost.
bool takes_time(std::string_view function) {
  constexpr std::string_view kParts[] = {
      "Launch",      "Memcpy",      "Memset",           "Synchronize",  "Malloc",
      "Alloc",       "Free",        "HostRegister",     "MemCreate",    "MemMap",
      "MemUnmap",    "MemPrefetch", "EventRecord",      "WaitEvent",    "ModuleLoad",
      "LibraryLoad", "CtxCreate",   "PrimaryCtxRetain", "StreamCreate", "GraphInstantiate",
  };
  return std::ranges::any_of(
      kParts, [&](std::string_view part) { return function.find(part) != function.npos; });
}

void trace_calls(CUpti_CallbackDomain domain, CUpti_CallbackId end,
                 decltype(&cuptiActivityEnableDriverApi) enable) {
  for (CUpti_CallbackId id = 1; id < end; ++id) {
    const char* name = nullptr;
    if (RIDGE_CUPTI_SYMBOL(cuptiGetCallbackName)(domain, id, &name) != CUPTI_SUCCESS) continue;
    if (takes_time(name)) check(enable(id, 1), name);
  }
}

void trace_timeline() {
  RIDGE_CUPTI(cuptiSetThreadIdType, CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  for (const CUpti_ActivityKind kind : {CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                                        CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_MARKER}) {
    RIDGE_CUPTI(cuptiActivityEnable, kind);
  }
  pushed_ranges::start_recording();
  trace_calls(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_SIZE,
              RIDGE_CUPTI_SYMBOL(cuptiActivityEnableRuntimeApi));
  trace_calls(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_SIZE,
              RIDGE_CUPTI_SYMBOL(cuptiActivityEnableDriverApi));
}

Way way_of(uint8_t copy_kind) {
  switch (copy_kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return Way::kToDevice;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return Way::kToHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return Way::kWithinHost;
    case CUPTI_ACTIVITY_MEMCPY_KIND_UNKNOWN:
      return Way::kOther;
    default:
      return Way::kWithinDevices;
  }
}

template <class Activity>
protocol::Copy to_copy(const CUpti_Activity& activity) {
  const auto& copy = reinterpret_cast<const Activity&>(activity);
  Way way = Way::kFill;
  if constexpr (requires { copy.copyKind; }) way = way_of(copy.copyKind);
  return {copy.start, copy.end, copy.bytes, copy.correlationId, copy.deviceId, copy.streamId, way};
}

uint64_t volume(int32_t x, int32_t y, int32_t z) { return static_cast<uint64_t>(x) * y * z; }

}  // namespace

Tracer::Tracer(RecordFile& file, bool timeline) : file_(file) {
  the_tracer = this;
  RIDGE_CUPTI(cuptiActivityRegisterCallbacks, provide_buffer, take_buffer);
  resume();
  if (timeline) file_.guard(trace_timeline);
}

void Tracer::pause() { RIDGE_CUPTI(cuptiActivityDisable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL); }
void Tracer::resume() { RIDGE_CUPTI(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL); }

void Tracer::flush(Flush what) {
  write_pushed_ranges();
  const std::unique_lock gate(flush_gate_, kFlushTimeout);
  if (!gate) return;
  RIDGE_CUPTI(cuptiActivityFlushAll, what == Flush::kEnded ? 0 : CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

void Tracer::finish() {
  write_pushed_ranges();
  RIDGE_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

void Tracer::add(protocol::Dispatch dispatch, std::string_view kernel) {
  const std::scoped_lock lock(mutex_);
  dispatch.kernel = id_of(kernel);
  append_record(pending_, dispatch);
  write_pending();
}

void Tracer::watch(uint32_t call) {
  const std::scoped_lock lock(mutex_);
  watched_ns_[call] = 0;
}

std::optional<double> Tracer::duration_of(uint32_t call) {
  if (const auto duration = delivered_duration(call)) return duration;
  RIDGE_DRIVER(cuCtxSynchronize);
  flush();
  return delivered_duration(call);
}

std::optional<double> Tracer::delivered_duration(uint32_t call) {
  const std::scoped_lock lock(mutex_);
  const auto found = watched_ns_.find(call);
  if (found == watched_ns_.end() || found->second == 0) return std::nullopt;
  return static_cast<double>(found->second);
}

double Tracer::total_ns() {
  const std::scoped_lock lock(mutex_);
  return static_cast<double>(total_ns_);
}

double Tracer::total_ns(std::string_view kernel) {
  const std::scoped_lock lock(mutex_);
  return static_cast<double>(kernel_ns_[id_of(kernel)]);
}

void Tracer::write(uint8_t* buffer, size_t size) noexcept {
  file_.guard([&] {
    const std::scoped_lock lock(mutex_);
    CUpti_Activity* activity = nullptr;
    while (RIDGE_CUPTI_SYMBOL(cuptiActivityGetNextRecord)(buffer, size, &activity) ==
           CUPTI_SUCCESS) {
      translate(*activity);
    }
    write_pending();
    size_t dropped = 0;
    RIDGE_CUPTI(cuptiActivityGetNumDroppedRecords, nullptr, 0, &dropped);
    if (dropped > 0) throw Failure(std::to_string(dropped), Failure::Cause::kLostEvents);
  });
}

void Tracer::translate(const CUpti_Activity& activity) {
  switch (activity.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return add_kernel(reinterpret_cast<const CUpti_ActivityKernel10&>(activity));
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return add_call(reinterpret_cast<const CUpti_ActivityAPI&>(activity));
    case CUPTI_ACTIVITY_KIND_MARKER:
      return add_marker(reinterpret_cast<const CUpti_ActivityMarker2&>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return append_record(pending_, to_copy<CUpti_ActivityMemcpy6>(activity));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      return append_record(pending_, to_copy<CUpti_ActivityMemcpyPtoP4>(activity));
    case CUPTI_ACTIVITY_KIND_MEMSET:
      return append_record(pending_, to_copy<CUpti_ActivityMemset4>(activity));
    default:
      return;
  }
}

void Tracer::add_kernel(const CUpti_ActivityKernel10& kernel) {
  const protocol::Dispatch dispatch{
      .start_ns = kernel.start,
      .end_ns = kernel.end,
      .blocks = volume(kernel.gridX, kernel.gridY, kernel.gridZ),
      .threads_per_block =
          static_cast<uint32_t>(volume(kernel.blockX, kernel.blockY, kernel.blockZ)),
      .call = kernel.correlationId,
      .kernel = id_of(kernel.name != nullptr ? kernel.name : "(unnamed)"),
      .gpu = kernel.deviceId,
      .stream = kernel.streamId,
      .shared_bytes = static_cast<uint32_t>(kernel.staticSharedMemory + kernel.dynamicSharedMemory),
      .registers = kernel.registersPerThread,
      .in_graph = kernel.graphId != 0,
  };
  append_record(pending_, dispatch);
  if (dispatch.start_ns == 0 || dispatch.end_ns <= dispatch.start_ns) return;
  const uint64_t duration_ns = dispatch.end_ns - dispatch.start_ns;
  total_ns_ += duration_ns;
  kernel_ns_[dispatch.kernel] += duration_ns;
  if (const auto watched = watched_ns_.find(dispatch.call); watched != watched_ns_.end()) {
    watched->second = duration_ns;
  }
}

void Tracer::add_call(const CUpti_ActivityAPI& call) {
  const bool of_driver = call.kind == CUPTI_ACTIVITY_KIND_DRIVER;
  const char* name = nullptr;
  RIDGE_CUPTI(cuptiGetCallbackName,
              of_driver ? CUPTI_CB_DOMAIN_DRIVER_API : CUPTI_CB_DOMAIN_RUNTIME_API, call.cbid,
              &name);
  // What follows an underscore is a version, as in cudaLaunchKernel_v7000.
  const std::string_view function(name);
  append_record(pending_,
                protocol::Call{call.start, call.end, call.correlationId,
                               id_of(function.substr(0, function.find('_'))), call.threadId});
}

void Tracer::add_marker(const CUpti_ActivityMarker2& marker) {
  using Edge = protocol::Marker::Edge;
  Edge edge = Edge::kInstant;
  if ((marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_START) != 0) edge = Edge::kStart;
  if ((marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_END) != 0) edge = Edge::kEnd;
  append_record(pending_, protocol::Marker{marker.timestamp, marker.id,
                                           id_of(marker.name != nullptr ? marker.name : ""),
                                           marker.objectId.pt.threadId, edge});
}

uint32_t Tracer::id_of(std::string_view text) {
  if (const auto known = texts_.find(text); known != texts_.end()) return known->second;
  const auto id = static_cast<uint32_t>(texts_.size());
  texts_.emplace(text, id);
  append_record(pending_, protocol::Text{id}, text);
  return id;
}

void Tracer::write_pushed_ranges() {
  const std::scoped_lock lock(mutex_);
  pushed_ranges::drain([&](protocol::Marker marker, std::string_view name) {
    marker.text = id_of(name);
    append_record(pending_, marker);
  });
  write_pending();
}

void Tracer::write_pending() {
  file_.write_bytes(pending_);
  pending_.clear();
}

}  // namespace ridge::collect::nvidia
