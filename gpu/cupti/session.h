#pragma once

#include <cuda.h>

#include <cstdint>
#include <string>
#include <vector>

#include "cupti/counter_plan.h"

namespace ridge::collect::nvidia {

/// Makes the program's processes and contexts take turns, since a GPU has one set of counters.
class GpuLock {
 public:
  GpuLock(const std::string& folder, CUcontext context);
  ~GpuLock();
  GpuLock(const GpuLock&) = delete;
  GpuLock& operator=(const GpuLock&) = delete;

 private:
  int descriptor_;
};

/// Holds a GPU's counters for one context. Only dispatches between start and stop are counted; the
/// others run undisturbed. The context must be current, and idle at every call.
///
/// This uses cupti_profiler_target.h. Its successor, the range profiler, programs the counters anew
/// at every start (40 ms on an H100) and keeps its first configuration whatever it is given later.
class Session {
 public:
  enum class Mode {
    /// CUPTI runs a dispatch once for each pass and restores memory in between.
    kReplay,
    /// A dispatch runs once, under a configuration of one pass.
    kOnePass,
    /// The caller makes the same dispatches for each pass.
    kRange,
  };

  /// It can count `capacity` dispatches between readings.
  Session(CUcontext context, CounterPlan& plan, Mode mode, size_t capacity,
          const std::string& folder);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Whether this session can go on to count under `config`, once it has been read.
  bool can_switch_to(const CounterConfig& config, Mode mode) const;
  /// Whether the next dispatch can be counted under `config` before the earlier ones are read.
  bool has_room_under(const CounterConfig& config) const;

  void prepare(const CounterConfig& config);
  void start();
  void stop(bool launched);
  /// Ends a pass over a range, and says whether another is needed.
  bool finish_pass();
  /// The values of each dispatch since the last reading.
  std::vector<std::vector<double>> read();

 private:
  void prepare_data();
  void select(const CounterConfig& config);

  CUcontext context_;
  CounterPlan& plan_;
  const Mode mode_;
  const size_t capacity_;
  const GpuLock lock_;
  const CounterConfig* config_ = nullptr;
  bool in_pass_ = false;
  size_t dispatches_ = 0;
  std::vector<uint8_t> data_;
  std::vector<uint8_t> empty_data_;
  std::vector<uint8_t> scratch_;
};

}  // namespace ridge::collect::nvidia
