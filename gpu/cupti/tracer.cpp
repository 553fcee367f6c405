#include "cupti/tracer.h"

#include <cupti.h>

#include <cstdlib>
#include <mutex>
#include <string>
#include <unordered_map>

#include "cupti/vendor.h"

namespace ridge::nvidia {
namespace {

using KernelActivity = CUpti_ActivityKernel10;

constexpr size_t kBufferBytes = 1 << 20;

std::array<uint32_t, 3> extent(int32_t x, int32_t y, int32_t z) {
  return {static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(z)};
}

protocol::Launch to_launch(const KernelActivity& activity, uint32_t kernel) {
  return {
      .call = activity.correlationId,
      .kernel = kernel,
      .gpu = activity.deviceId,
      .stream = activity.streamId,
      .start_ns = activity.start,
      .end_ns = activity.end,
      .blocks = extent(activity.gridX, activity.gridY, activity.gridZ),
      .threads = extent(activity.blockX, activity.blockY, activity.blockZ),
      .shared_bytes =
          static_cast<uint32_t>(activity.staticSharedMemory + activity.dynamicSharedMemory),
      .registers = activity.registersPerThread,
      .in_graph = activity.graphId != 0,
  };
}

class TraceWriter {
 public:
  explicit TraceWriter(RecordFile& file) : file_(file) {}

  void write(uint8_t* buffer, size_t size) noexcept {
    file_.guard([&] {
      const std::scoped_lock lock(mutex_);
      file_.write(to_lines(buffer, size));
      size_t dropped = 0;
      RIDGE_CUPTI(cuptiActivityGetNumDroppedRecords, nullptr, 0, &dropped);
      if (dropped > 0) throw Failure(std::to_string(dropped), Failure::Cause::kLostLaunches);
    });
  }

 private:
  std::string to_lines(uint8_t* buffer, size_t size) {
    const auto next = RIDGE_CUPTI_SYMBOL(cuptiActivityGetNextRecord);
    std::string lines;
    CUpti_Activity* record = nullptr;
    while (next(buffer, size, &record) == CUPTI_SUCCESS) {
      if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
      const auto& activity = *reinterpret_cast<const KernelActivity*>(record);
      const auto [kernel, is_new] = kernel_ids_.try_emplace(
          activity.name != nullptr ? activity.name : "(unnamed)", kernel_ids_.size());
      if (is_new) lines += to_line(protocol::Kernel{kernel->second, kernel->first});
      lines += to_line(to_launch(activity, kernel->second));
    }
    return lines;
  }

  RecordFile& file_;
  std::mutex mutex_;
  std::unordered_map<std::string, uint32_t> kernel_ids_;
};

/// CUPTI's buffer callbacks take no user data. Never destroyed, since they come as late as exit.
TraceWriter* writer = nullptr;

void CUPTIAPI provide_buffer(uint8_t** buffer, size_t* size, size_t* max_records) noexcept {
  // With a null buffer CUPTI drops records and counts them.
  *buffer = static_cast<uint8_t*>(std::malloc(kBufferBytes));
  *size = kBufferBytes;
  *max_records = 0;
}

void CUPTIAPI take_buffer(CUcontext, uint32_t, uint8_t* buffer, size_t, size_t used) noexcept {
  writer->write(buffer, used);
  std::free(buffer);
}

}  // namespace

void start_tracing(RecordFile& file) {
  writer = new TraceWriter(file);
  RIDGE_CUPTI(cuptiActivityRegisterCallbacks, provide_buffer, take_buffer);
  RIDGE_CUPTI(cuptiActivityEnable, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
}

void flush_trace() { RIDGE_CUPTI(cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }

}  // namespace ridge::nvidia
