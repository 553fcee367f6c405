#pragma once

#include <cupti.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "cupti/checkpoint.h"
#include "cupti/driver_call.h"
#include "cupti/listing/cubins.h"
#include "cupti/listing/instruction_counter.h"
#include "cupti/listing/load_watch.h"
#include "cupti/listing/pc_sampler.h"
#include "cupti/listing/rehearsal.h"
#include "cupti/record_file.h"

namespace ridge::collect::nvidia {

/// A launch that the program is about to make.
struct PendingLaunch {
  CUpti_CallbackId id = 0;
  const CUpti_CallbackData& call;
  LaunchShape shape;
};

/// Measures the instructions of kernels, in rehearsals: a launch is made a few times before the
/// program's own, and memory is restored after each. A process has one. Safe to use from any
/// thread.
class Lister {
 public:
  Lister(const std::string& folder, RecordFile& file, const MemorySharing& sharing)
      : folder_(folder), file_(file), sharing_(sharing) {}

  Cubins& cubins() { return cubins_; }
  LoadWatch& load_watch() { return load_watch_; }

  /// Records a listing or why there is none, and returns true, unless the dispatch proves too
  /// short. The caller must have the context idle and to itself, hold the GpuLock and have paused
  /// tracing. The LoadWatch may be left paused.
  bool list(const PendingLaunch& launch, const Rehearsal& rehearsal);

 private:
  /// Records why not, if the launch should not be rehearsed.
  bool may_rehearse(const PendingLaunch& launch, const Rehearsal& rehearsal);
  KernelSamples sample(const PendingLaunch& launch, double duration_ns);
  KernelCounts count(const PendingLaunch& launch, double duration_ns);
  void decline(const char* reason);
  void record(const CUpti_CallbackData& call, const KernelSamples& samples,
              const KernelCounts& counts);
  /// Runs `step`, and records what it throws as the reason for a missing listing.
  void attempt(const std::function<void()>& step);

  const std::string& folder_;
  RecordFile& file_;
  const MemorySharing& sharing_;
  Cubins cubins_;
  LoadWatch load_watch_;
  std::mutex mutex_;
  int failures_ = 0;
  /// The key is a GPU's ordinal.
  std::map<uint32_t, InstructionCounter> counters_;
};

}  // namespace ridge::collect::nvidia
