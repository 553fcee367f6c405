// The library that the CUDA driver loads into a profiled process, through CUDA_INJECTION64_PATH.
// It only writes records; Ridge makes sense of them afterwards, outside the user's program.

#include <cupti.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>

#include "cupti/driver_call.h"
#include "cupti/launch_counter.h"
#include "cupti/record_file.h"
#include "cupti/tracer.h"
#include "cupti/vendor.h"

namespace ridge::nvidia {
namespace {

struct Injection {
  RecordFile file;
  std::optional<LaunchCounter> counter;
};

/// Never destroyed: the program's threads and static destructors may call CUDA until the very end.
Injection* injection = nullptr;

void record_gpu(CUcontext context) {
  protocol::Gpu gpu;
  RIDGE_CUPTI(cuptiGetDeviceId, context, &gpu.ordinal);
  CUuuid uuid;
  RIDGE_DRIVER(cuDeviceGetUuid, &uuid, static_cast<CUdevice>(gpu.ordinal));
  std::memcpy(gpu.uuid.data(), uuid.bytes, gpu.uuid.size());
  injection->file.write(to_line(gpu));
}

void CUPTIAPI on_callback(void*, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) noexcept {
  injection->file.guard([&] {
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      record_gpu(static_cast<const CUpti_ResourceData*>(data)->context);
      return;
    }
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    if (call.callbackSite == CUPTI_API_ENTER) {
      injection->counter->enter(id, call);
    } else {
      injection->counter->exit(id, call);
    }
  });
}

void finish() noexcept {
  RecordFile& file = injection->file;
  if (!file.belongs_to_this_process()) return;
  file.guard([&] {
    flush_trace();
    file.write(to_line(protocol::End{getpid()}));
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

void start(const std::string& folder) {
  auto request = nlohmann::json::parse(std::ifstream(folder + "/" + protocol::kRequestFile))
                     .get<protocol::Request>();
  CUpti_SubscriberHandle subscriber = nullptr;
  RIDGE_CUPTI(cuptiSubscribe, &subscriber, on_callback, nullptr);
  RIDGE_CUPTI(cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
              CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  start_tracing(injection->file);
  std::atexit(finish);
  if (request.counters.empty()) return;
  injection->counter.emplace(injection->file, folder, std::move(request.counters));
  follow_driver_calls(subscriber);
}

}  // namespace
}  // namespace ridge::nvidia

/// Always reports success, so that the program runs on even if it cannot be measured.
// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() noexcept {
  namespace nvidia = ridge::nvidia;
  const char* folder = std::getenv(nvidia::protocol::kFolderVariable);
  if (folder == nullptr || nvidia::injection != nullptr) return 1;
  try {
    nvidia::injection = new nvidia::Injection{.file = nvidia::RecordFile(folder)};
    nvidia::injection->file.guard([&] { nvidia::start(folder); });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ridge: process %d is not measured: %s\n", getpid(), error.what());
  }
  return 1;
}
