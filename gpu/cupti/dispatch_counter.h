#pragma once

#include <cupti.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "cupti/context_counter.h"
#include "cupti/graph/graph_unroller.h"
#include "cupti/kernel_selector.h"

namespace ridge::collect::nvidia {

/// Follows the program's driver calls, and counts the dispatches that the schedulers choose.
///
/// A counted dispatch must have its context to itself: it would count another thread's kernel, and
/// a replay would undo another thread's copy when it restores memory. So each call that gives the
/// GPU work holds its context's gate from entry to exit, shared unless it is the one being counted.
class DispatchCounter {
 public:
  explicit DispatchCounter(const Job& job);
  ~DispatchCounter();

  /// For the calls that `classify` does not ignore, on the thread that makes them.
  void enter(CUpti_CallbackId id, const CUpti_CallbackData& call);
  void exit(const CUpti_CallbackData& call);

  /// Lets other processes have the counters that have not been used for this long.
  void release_idle(std::chrono::milliseconds time);
  bool is_capturing() const { return open_captures_ > 0; }
  /// Records all that was counted, and counts no more.
  void finish();

 private:
  struct Context;
  struct Call;

  Context& context_of(const CUpti_CallbackData& call);
  std::vector<Context*> contexts();
  void enter_launch(CUpti_CallbackId id, const CUpti_CallbackData& call, Context& context,
                    Call& state);
  bool may_count(const Context& context) const;
  std::optional<Scheduler::Dispatch> describe(CUpti_CallbackId id, const CUpti_CallbackData& call,
                                              const Context& context);
  void carry_out(const Scheduler::Decision& decision, const PendingLaunch& launch, Context& context,
                 Call& state);
  void rehearse(const PendingLaunch& launch, const Rehearsal& rehearsal, Context& context);
  /// These close the open range, if there is one. For the first the caller holds the gate shared,
  /// for the second not at all, and for the third alone.
  void leave_range(Context& context, Call& state);
  bool try_to_close_range(Context& context);
  void close_range(Context& context);
  void close_all_ranges();
  void close_ranges_at_exit();
  void without_tracing(const std::function<void()>& action);
  void start_counting(Scheduler::Choice choice, Context& context, Call& state);
  void stop_counting(const CUpti_CallbackData& call, Context& context, Call& state);
  /// The caller must hold the trace gate alone.
  void resume_tracing();
  void release_all();

  const Job job_;
  KernelSelector selector_;
  /// So many dispatches have been chosen for counting or rehearsal, or awaited.
  std::atomic<uint64_t> wanted_ = 0;
  GraphUnroller unroller_;
  /// Keeps a capture from beginning while a graph is unrolled, which would break it.
  std::shared_timed_mutex unrolling_gate_;
  /// Launches made during a graph capture do not run, and waiting for the GPU would break it.
  std::atomic<int> open_captures_ = 0;
  std::atomic<bool> finished_ = false;
  /// Keeps the dispatches of other contexts out of the pause in tracing that counting needs.
  std::shared_timed_mutex trace_gate_;
  std::mutex contexts_mutex_;
  std::map<uint32_t, std::unique_ptr<Context>> contexts_;
};

}  // namespace ridge::collect::nvidia
