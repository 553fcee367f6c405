#include "cupti/pushed_ranges.h"

#include <cupti.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia::pushed_ranges {
namespace {

using Edge = protocol::Marker::Edge;

/// CUPTI numbers its own markers from 1.
constexpr uint32_t kOwnIdBit = 1U << 31;
/// This stands in a thread's stack for a range that CUPTI was given.
constexpr uint32_t kOfCupti = 0;

struct Batch {
  /// The `text` of each is the length of its name.
  std::vector<protocol::Marker> markers;
  std::string names;
};

struct Recorder {
  std::mutex mutex;
  Batch batch;
  std::atomic<uint32_t> ranges = 0;
};

/// Never destroyed, since the program may push ranges until its very end.
std::atomic<Recorder*> recorder = nullptr;

/// It has no destructor for the same reason. Deeper ranges are given to CUPTI.
struct Stack {
  std::array<uint32_t, 256> ids{};
  size_t depth = 0;
  uint32_t thread = 0;
};
thread_local constinit Stack stack;

/// The first copy of NVTX sets these to CUPTI's functions, which are the same for all.
template <NvtxCallbackIdCore kFunction>
std::atomic<NvtxFunctionPointer> of_cupti = nullptr;

void record(Recorder& into, uint32_t id, Edge edge, std::string_view name) {
  if (stack.thread == 0) stack.thread = static_cast<uint32_t>(gettid());
  uint64_t now_ns = 0;
  RIDGE_CUPTI_SYMBOL(cuptiGetTimestamp)(&now_ns);
  const std::scoped_lock lock(into.mutex);
  into.batch.markers.push_back(
      {now_ns, id, static_cast<uint32_t>(name.size()), stack.thread, edge});
  into.batch.names += name;
}

template <NvtxCallbackIdCore kFunction, class Argument>
int push_to_cupti(Argument argument) {
  if (stack.depth < stack.ids.size()) stack.ids[stack.depth] = kOfCupti;
  reinterpret_cast<int (*)(Argument)>(of_cupti<kFunction>.load())(argument);
  return static_cast<int>(stack.depth++);
}

int push_name(const char* name) {
  Recorder* const into = recorder;
  if (into == nullptr || name == nullptr || stack.depth >= stack.ids.size()) {
    return push_to_cupti<NVTX_CBID_CORE_RangePushA>(name);
  }
  record(*into, stack.ids[stack.depth] = ++into->ranges | kOwnIdBit, Edge::kStart, name);
  return static_cast<int>(stack.depth++);
}

int pop() {
  const auto pop_from_cupti = reinterpret_cast<int (*)()>(of_cupti<NVTX_CBID_CORE_RangePop>.load());
  if (stack.depth == 0) return pop_from_cupti();
  const uint32_t id = --stack.depth < stack.ids.size() ? stack.ids[stack.depth] : kOfCupti;
  if (id == kOfCupti) {
    pop_from_cupti();
  } else if (Recorder* const into = recorder) {
    record(*into, id, Edge::kEnd, {});
  }
  return static_cast<int>(stack.depth);
}

template <NvtxCallbackIdCore kFunction>
void replace(NvtxFunctionTable table, auto* function) {
  of_cupti<kFunction> =
      std::exchange(*table[kFunction], reinterpret_cast<NvtxFunctionPointer>(function));
}

}  // namespace

int attach(const void* (*export_table)(uint32_t)) {
  const auto attach_cupti =
      reinterpret_cast<NvtxInitializeInjectionNvtxFunc_t>(cupti_symbol("InitializeInjectionNvtx2"));
  if (attach_cupti(export_table) == 0) return 0;
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
  // All three push onto the stack that one function pops.
  replace<NVTX_CBID_CORE_RangePushA>(table, push_name);
  replace<NVTX_CBID_CORE_RangePushW>(table,
                                     push_to_cupti<NVTX_CBID_CORE_RangePushW, const wchar_t*>);
  replace<NVTX_CBID_CORE_RangePushEx>(table,
                                      push_to_cupti<NVTX_CBID_CORE_RangePushEx, const void*>);
  replace<NVTX_CBID_CORE_RangePop>(table, pop);
  return 1;
}

void start_recording() {
  // A forked child has no thread to drain it, and may find its mutex held.
  pthread_atfork(nullptr, nullptr, [] { recorder = nullptr; });
  recorder = new Recorder;
}

void drain(const std::function<void(protocol::Marker, std::string_view)>& take) {
  Recorder* const from = recorder;
  if (from == nullptr) return;
  std::unique_lock lock(from->mutex);
  const Batch batch = std::exchange(from->batch, {});
  lock.unlock();
  std::string_view names = batch.names;
  for (const protocol::Marker& marker : batch.markers) {
    take(marker, names.substr(0, marker.text));
    names.remove_prefix(marker.text);
  }
}

}  // namespace ridge::collect::nvidia::pushed_ranges
