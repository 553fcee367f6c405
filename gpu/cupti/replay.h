#pragma once

#include <cuda.h>
#include <cupti_range_profiler.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "cupti/counter_config.h"

namespace ridge::nvidia {

/// Counts the next launch in a context. CUPTI runs it once for each pass of the configuration and
/// restores memory in between, so the program sees one execution.
///
/// The counters are held only while this object lives. Other launches therefore run undisturbed,
/// and other processes get their turn.
class Replay {
 public:
  Replay(CUcontext context, CounterConfig& config);
  ~Replay();

  /// To be called once the launch call has returned.
  protocol::Sample finish();

 private:
  struct ProfilerDeleter {
    void operator()(CUpti_RangeProfiler_Object* profiler) const;
  };

  void prepare_data();
  CUptiResult stop();

  CounterConfig& config_;
  std::vector<uint8_t> data_;
  std::unique_ptr<CUpti_RangeProfiler_Object, ProfilerDeleter> profiler_;
  bool stopped_ = false;
};

}  // namespace ridge::nvidia
