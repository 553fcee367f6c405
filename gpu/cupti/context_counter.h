#pragma once

#include <cupti.h>

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cupti/counter_plan.h"
#include "cupti/listing/lister.h"
#include "cupti/range.h"
#include "cupti/rotation.h"
#include "cupti/scheduler.h"
#include "cupti/session.h"

namespace ridge::collect::nvidia {

/// What the parts of the injected library share. It lasts as long as the process.
struct Job {
  const std::string& folder;
  const protocol::Request& request;
  RecordFile& file;
  Tracer& tracer;
  MemorySharing& sharing;
  Lister& lister;
};

/// Counts the dispatches that one context's Scheduler chooses, and records their values. The caller
/// must have the context to itself.
class ContextCounter {
 public:
  ContextCounter(const Job& job, CUcontext context, uint32_t context_id, Scheduler& scheduler);

  /// Starts to divide the counters into passes while the program goes on.
  void plan_ahead() { plan_.plan_passes_ahead(); }

  /// Gets ready for a chosen dispatch, and leaves the context idle. False if it need not be
  /// counted.
  bool prepare(Scheduler::Choice choice);
  /// These go just around the launch.
  void start();
  void stop(const CUpti_CallbackData& call, const LaunchShape& shape);

  /// Replays a range for every pass, and counts its `chosen` launches. Tracing must be paused.
  void count_range(Range& range, std::span<const size_t> chosen);

  /// Records all that was counted and lets go of the counters. Any thread may call this.
  void release();
  /// Does so if they have not been used for this long.
  void release_if_idle(std::chrono::milliseconds time);
  /// Lets go of the counters after a failure, and of what they held.
  void abandon();

 private:
  struct Turn {
    uint32_t site = 0;
    int32_t pass = protocol::kEveryPass;
    const CounterConfig* config = nullptr;
    uint32_t call = 0;
    bool is_of_range = false;
  };

  std::optional<Turn> turn_for(Scheduler::Choice choice);
  void record_dispatch(const CUpti_CallbackData& call, const LaunchShape& shape);
  void record_turn(const Turn& turn, CUfunction function);
  void read_turns();
  void tell_scheduler(const Turn& turn, const std::vector<double>& values);
  void note_complete(uint32_t site, Sites::Measurement measurement);

  const Job& job_;
  CUcontext context_;
  uint32_t context_id_;
  Scheduler& scheduler_;
  CounterPlan plan_;
  std::optional<Rotation> rotation_;
  std::optional<Session> session_;
  Turn next_;
  /// Whether the last dispatch that was chosen ran uncounted, to warm the caches.
  bool warming_ = false;
  std::vector<Turn> unread_;
  std::chrono::steady_clock::time_point last_use_;
};

}  // namespace ridge::collect::nvidia
