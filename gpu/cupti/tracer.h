#pragma once

#include <cupti.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "cupti/record_file.h"

namespace ridge::collect::nvidia {

/// Records every kernel that runs, with its times. Kernels still overlap. A process has one, which
/// must last as long as the process does. Safe to use from any thread.
class Tracer {
 public:
  /// With `timeline`, also records copies, NVTX ranges and the calls that take time.
  Tracer(RecordFile& file, bool timeline);

  /// Tracing adds instructions to each warp and zeroes the counters that patch the code, so it must
  /// be off, for the whole process, while a dispatch is counted.
  static void pause();
  static void resume();
  /// Records a dispatch that was made in a pause.
  void add(protocol::Dispatch dispatch, std::string_view kernel);

  /// Keeps the time of this call's dispatch for duration_of.
  void watch(uint32_t call);
  /// May wait for the current context to fall idle.
  std::optional<double> duration_of(uint32_t call);
  /// Of all the dispatches that have been delivered.
  double total_ns();
  double total_ns(std::string_view kernel);

  /// Must be held while the counters are in use: a flush during a replay can hang CUPTI.
  std::shared_lock<std::shared_timed_mutex> hold_flushes() { return std::shared_lock(flush_gate_); }
  enum class Flush { kEnded, kEverything };
  /// Writes what CUPTI has, unless flushes stay held.
  void flush(Flush what = Flush::kEnded);
  /// Writes everything. Dispatches that still run lose their times.
  void finish();

  /// Takes a buffer of CUPTI's records.
  void write(uint8_t* buffer, size_t size) noexcept;

 private:
  void translate(const CUpti_Activity& activity);
  void add_kernel(const CUpti_ActivityKernel10& kernel);
  void add_call(const CUpti_ActivityAPI& call);
  void add_marker(const CUpti_ActivityMarker2& marker);
  uint32_t id_of(std::string_view text);
  void write_pushed_ranges();
  void write_pending();
  std::optional<double> delivered_duration(uint32_t call);

  RecordFile& file_;
  std::shared_timed_mutex flush_gate_;
  std::mutex mutex_;
  std::string pending_;
  std::map<std::string, uint32_t, std::less<>> texts_;
  /// By call. 0 until the dispatch is delivered.
  std::unordered_map<uint32_t, uint64_t> watched_ns_;
  uint64_t total_ns_ = 0;
  /// By the number of the kernel's name.
  std::unordered_map<uint32_t, uint64_t> kernel_ns_;
};

}  // namespace ridge::collect::nvidia
