// The library that the CUDA driver loads into a profiled process, through CUDA_INJECTION64_PATH.
// It only writes records; Ridge makes sense of them afterwards, outside the user's program.

#include <cupti.h>
#include <unistd.h>

#include <boost/json/parse.hpp>
#include <boost/json/value_to.hpp>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <vector>

#include "collect/nvidia/request.h"
#include "cupti/dispatch_counter.h"
#include "cupti/driver_call.h"
#include "cupti/fatal_signals.h"
#include "cupti/pushed_ranges.h"
#include "cupti/record_file.h"
#include "cupti/ticker.h"
#include "cupti/tracer.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// About twice what it costs to take the counters again.
constexpr std::chrono::milliseconds kIdleTime{400};
constexpr std::chrono::milliseconds kTickPeriod{100};

struct Injection {
  std::string folder;
  RecordFile file;
  protocol::Request request;
  std::optional<Tracer> tracer;
  MemorySharing sharing;
  Lister lister{folder, file, sharing};
  std::optional<DispatchCounter> counter;
  std::vector<std::jthread> tickers;
};

/// Never destroyed: the program's threads and static destructors may call CUDA until the very end.
Injection* injection = nullptr;

void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
    const uint32_t gpu = gpu_of(resource.context);
    return injection->file.write(protocol::Gpu{gpu, uuid_of(gpu)});
  }
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
    return injection->lister.load_watch().remove(resource.context);
  }
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(resource.resourceDescriptor);
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    injection->lister.cubins().add(module);
  } else {
    injection->lister.cubins().remove(module);
  }
}

void CUPTIAPI on_callback(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) noexcept {
  injection->file.guard([&] {
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      return on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
    }
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    if (call.callbackSite == CUPTI_API_ENTER) {
      injection->counter->enter(id, call);
    } else {
      injection->counter->exit(call);
    }
  });
}

/// Keeps the file up to date for a process that will be killed or skip its exit handlers, as
/// Python's forked workers do.
void flush_trace() noexcept {
  if (injection->counter && injection->counter->is_capturing()) return;
  injection->file.guard([] { injection->tracer->flush(); });
}

/// Frees the counters for a child that this process is waiting for. That waits for the GPU, and so
/// has a thread of its own.
void release_counters() noexcept {
  injection->file.guard([] { injection->counter->release_idle(kIdleTime); });
}

/// The trace comes first, since reading the counters waits for the GPU and may take too long.
void save_before_death() noexcept {
  injection->file.guard([] {
    injection->tracer->flush(Tracer::Flush::kEverything);
    if (injection->counter) injection->counter->release_idle({});
  });
}

void finish() noexcept {
  RecordFile& file = injection->file;
  if (!file.belongs_to_this_process()) return;
  file.guard([&] {
    injection->tickers.clear();
    if (injection->counter) injection->counter->finish();
    injection->lister.load_watch().pause();
    if (injection->tracer) injection->tracer->finish();
    file.write(protocol::End{});
  });
}

void follow_driver_calls(CUpti_SubscriberHandle subscriber) {
  const auto get_name = RIDGE_CUPTI_SYMBOL(cuptiGetCallbackName);
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; ++id) {
    const char* name = nullptr;
    if (get_name(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS) continue;
    if (classify(name) == CallKind::kIgnored) continue;
    RIDGE_CUPTI(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
}

void start() {
  auto& [folder, file, request, tracer, sharing, lister, counter, tickers] = *injection;
  std::ifstream request_file(folder + "/" + protocol::kRequestFile);
  request = boost::json::value_to<protocol::Request>(boost::json::parse(request_file));
  CUpti_SubscriberHandle subscriber = nullptr;
  RIDGE_CUPTI(cuptiSubscribe, &subscriber, on_callback, nullptr);
  RIDGE_CUPTI(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
              CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  if (request.listings != protocol::Listings::kNone ||
      (!request.groups.empty() && request.method == protocol::Method::kCheapest)) {
    for (const auto id :
         {CUPTI_CBID_RESOURCE_MODULE_LOADED, CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING,
          CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}) {
      RIDGE_CUPTI(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id);
    }
  }
  tracer.emplace(file, request.timeline);
  std::atexit(finish);
  if (!request.groups.empty()) {
    counter.emplace(Job{folder, request, file, *tracer, sharing, lister});
    follow_driver_calls(subscriber);
    tickers.push_back(start_ticker(kTickPeriod, release_counters));
  }
  tickers.push_back(start_ticker(kTickPeriod, flush_trace));
  save_before_fatal_signal(save_before_death);
}

}  // namespace
}  // namespace ridge::collect::nvidia

// NOLINTBEGIN(readability-identifier-naming): the driver and NVTX look for these names.

/// Always reports success, so that the program runs on even if it cannot be measured.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() noexcept {
  namespace nvidia = ridge::collect::nvidia;
  const char* folder = std::getenv(nvidia::protocol::kFolderVariable);
  if (folder == nullptr || nvidia::injection != nullptr) return 1;
  try {
    nvidia::injection = new nvidia::Injection{folder, nvidia::RecordFile(folder)};
    nvidia::injection->file.guard(nvidia::start);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ridge: process %d is not measured: %s\n", getpid(), error.what());
  }
  return 1;
}

/// NVTX must go to the CUPTI that this library uses, whose path Ridge cannot know beforehand.
extern "C" __attribute__((visibility("default"))) int InitializeInjectionNvtx2(
    const void* (*export_table)(uint32_t)) noexcept {
  try {
    return ridge::collect::nvidia::pushed_ranges::attach(export_table);
  } catch (const std::exception&) {
    // InitializeInjection fails too, and reports why.
    return 0;
  }
}

// NOLINTEND(readability-identifier-naming)
