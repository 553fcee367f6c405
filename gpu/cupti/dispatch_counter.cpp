#include "cupti/dispatch_counter.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "cupti/driver_call.h"
#include "cupti/range_keeper.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

using SharedGate = std::shared_lock<std::shared_timed_mutex>;
using SoleGate = std::unique_lock<std::shared_timed_mutex>;

/// Another thread may be inside a copy that waits for this very dispatch, so the wait must end.
constexpr std::chrono::seconds kGateTimeout{5};

/// What fails this often, such as a missing permission, is not tried for every other kernel.
constexpr int kMostFailures = 3;

/// The driver and CUPTI make calls of their own inside others. Only the program's matter.
thread_local int call_depth = 0;
thread_local History history{};

struct OwnCalls {
  OwnCalls() { ++call_depth; }
  ~OwnCalls() { --call_depth; }
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;
};

/// Gives this thread's history before a launch, and adds the launch to it.
History advance_history(CUfunction function) {
  const History before = history;
  if (function != history.front()) {
    std::shift_right(history.begin(), history.end(), 1);
    history.front() = function;
  }
  return before;
}

/// So many threads replay a range, which may outlast the timeout but does end.
std::atomic<int> replaying_threads = 0;

/// The result does not own the gate if the wait has timed out.
SoleGate try_alone(std::shared_timed_mutex& gate) {
  SoleGate taken(gate, std::defer_lock);
  while (!taken.try_lock_for(kGateTimeout) && replaying_threads > 0) {
  }
  return taken;
}

SoleGate take_alone(std::shared_timed_mutex& gate) {
  SoleGate taken = try_alone(gate);
  if (!taken) throw Failure("another thread kept the GPU busy");
  return taken;
}

}  // namespace

struct DispatchCounter::Context {
  Context(const Job& job, const CUpti_CallbackData& call)
      : handle(call.context),
        id(call.contextUid),
        scheduler(job.request, job.tracer),
        ranges(job, handle, scheduler) {}

  ContextCounter& counter_for(const Job& job) {
    return counter ? *counter : counter.emplace(job, handle, id, scheduler);
  }

  CUcontext handle;
  uint32_t id;
  Scheduler scheduler;
  std::shared_timed_mutex gate;
  /// Only for the one who holds the gate alone.
  std::optional<ContextCounter> counter;
  RangeKeeper ranges;
  std::atomic<int> failures = 0;
};

/// What a call holds from entry to exit.
struct DispatchCounter::Call {
  SharedGate shared_gate;
  SoleGate sole_gate;
  SharedGate shared_trace_gate;
  /// Held while tracing is paused, and so only by a dispatch that is counted.
  SoleGate sole_trace_gate;
  SharedGate flush_gate;
  SharedGate unrolling_gate;
  LaunchShape shape;
};

DispatchCounter::DispatchCounter(const Job& job)
    : job_(job), selector_(job.request), unroller_(selector_, wanted_) {}

DispatchCounter::~DispatchCounter() = default;

void DispatchCounter::enter(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  *call.correlationData = 0;
  if (call_depth++ > 0) return;
  const CallKind kind = classify(call.functionName);
  if (kind == CallKind::kBeginCapture) {
    ++open_captures_;
    const SoleGate no_graph_is_unrolled(unrolling_gate_);
  }
  if (kind == CallKind::kTeardown) unroller_.forget_all();
  if (kind == CallKind::kBeginCapture || kind == CallKind::kTeardown) release_all();
  if (kind == CallKind::kSharesMemory) {
    const bool is_worker = history.front() == nullptr && gettid() != getpid();
    job_.sharing.note(pinned_bytes(id, call), is_worker);
  }
  if (kind == CallKind::kAllocatesManaged) job_.sharing.note_unseen_writes();
  if (call.context == nullptr) {
    if (kind == CallKind::kAllocates || kind == CallKind::kFrees) close_all_ranges();
    return;
  }

  Context& context = context_of(call);
  const bool reads_back = std::string_view(call.functionName).starts_with("cuMemcpyDtoH_");
  if (kind != CallKind::kLaunch) context.scheduler.note_call(reads_back ? CallKind::kWait : kind);
  if (kind == CallKind::kBeginCapture || kind == CallKind::kEndCapture ||
      kind == CallKind::kTeardown) {
    return;
  }

  auto state = std::make_unique<Call>();
  if (kind == CallKind::kLaunchGraph) {
    state->unrolling_gate = SharedGate(unrolling_gate_);
    if (may_count(context)) job_.file.guard([&] { unroller_.enter_launch(call); });
  }
  state->shared_gate = SharedGate(context.gate);
  if (kind == CallKind::kLaunch || kind == CallKind::kLaunchGraph) {
    enter_launch(id, call, context, *state);
  } else {
    job_.file.guard([&] {
      if (!context.ranges.add_other(id, call, kind)) leave_range(context, *state);
    });
  }
  // A wait gives the gate back, since it may last until another thread has launched something.
  if (kind == CallKind::kWait) return;
  *call.correlationData = reinterpret_cast<uintptr_t>(state.release());
}

void DispatchCounter::enter_launch(CUpti_CallbackId id, const CUpti_CallbackData& call,
                                   Context& context, Call& state) {
  const bool went_well = job_.file.guard([&] {
    const std::optional<Scheduler::Dispatch> dispatch = describe(id, call, context);
    if (!dispatch) return leave_range(context, state);
    state.shape = dispatch->shape;
    const PendingLaunch launch{id, call, dispatch->shape};
    if (context.ranges.add_launch(launch, *dispatch)) {
      ++wanted_;
      return;
    }
    leave_range(context, state);
    carry_out(context.scheduler.choose(*dispatch), launch, context, state);
  });
  if (!went_well) ++context.failures;
  if (!went_well && state.sole_gate) {
    if (context.counter) context.counter->abandon();
    if (state.sole_trace_gate) resume_tracing();
    state.sole_trace_gate = {};
  }
  if (state.sole_trace_gate) return;
  if (!state.sole_gate && !state.shared_gate) state.shared_gate.lock();
  state.shared_trace_gate = SharedGate(trace_gate_);
}

bool DispatchCounter::may_count(const Context& context) const {
  return open_captures_ == 0 && !finished_ && context.failures < kMostFailures;
}

std::optional<Scheduler::Dispatch> DispatchCounter::describe(CUpti_CallbackId id,
                                                             const CUpti_CallbackData& call,
                                                             const Context& context) {
  const std::optional<LaunchShape> shape = launch_shape(id, call);
  if (!shape || call.symbolName == nullptr || !may_count(context)) return std::nullopt;
  const History before = advance_history(shape->function);
  const std::optional<KernelSelector::Kernel> kernel = selector_.select(call.symbolName);
  if (!kernel) return std::nullopt;
  const auto uses_heap = [this, &call, function = shape->function] {
    try {
      load_function(function);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the launch will report it.
    }
    return job_.lister.cubins().can_have(LastingEffect::kHeap, call.symbolName);
  };
  const auto may_open_range = [&] { return context.ranges.may_open_with(call.symbolName); };
  return Scheduler::Dispatch{kernel->number, call.symbolName, kernel->is_of_library,
                             *shape,         before,          call.correlationId,
                             uses_heap,      may_open_range};
}

void DispatchCounter::carry_out(const Scheduler::Decision& decision, const PendingLaunch& launch,
                                Context& context, Call& state) {
  const bool acts = decision.count || decision.rehearse || decision.opens_range;
  if (acts || decision.is_awaited) ++wanted_;
  if (!acts && !decision.plan_ahead) return;
  state.shared_gate.unlock();
  state.sole_gate = take_alone(context.gate);
  close_range(context);
  if (!may_count(context)) return;
  CounterPlan::await_planning();
  if (decision.opens_range) {
    if (context.counter) context.counter->release();
    context.ranges.open(launch, *decision.opens_range);
    return close_ranges_at_exit();
  }
  if (decision.plan_ahead) {
    if (!context.counter) context.counter_for(job_).plan_ahead();
    return;
  }
  // A rehearsal that fails must not cost the counters.
  if (decision.rehearse) job_.file.guard([&] { rehearse(launch, *decision.rehearse, context); });
  if (decision.count) {
    start_counting(*decision.count, context, state);
  } else {
    job_.file.write(protocol::Rehearsed{launch.call.correlationId, decision.rehearse->usual_ns});
  }
}

void DispatchCounter::rehearse(const PendingLaunch& launch, const Rehearsal& rehearsal,
                               Context& context) {
  if (context.counter) context.counter->release();
  RIDGE_DRIVER(cuCtxSynchronize);
  const GpuLock counters(job_.folder, launch.call.context);
  without_tracing([&] {
    if (job_.lister.list(launch, rehearsal)) context.scheduler.note_listed(rehearsal.site);
  });
}

void DispatchCounter::leave_range(Context& context, Call& state) {
  // Another thread may open the next range while this one does not hold the gate.
  for (bool has_closed = true; has_closed && context.ranges.is_open();) {
    state.shared_gate.unlock();
    const Undo is_unlocked([&] { state.shared_gate.lock(); });
    has_closed = try_to_close_range(context);
  }
}

bool DispatchCounter::try_to_close_range(Context& context) {
  const SoleGate gate = try_alone(context.gate);
  if (gate) {
    close_range(context);
  } else {
    context.ranges.give_up();
  }
  return gate.owns_lock();
}

void DispatchCounter::close_range(Context& context) {
  context.ranges.close([&](Range& range, std::span<const size_t> chosen) {
    without_tracing([&] {
      ++replaying_threads;
      const Undo replays([] { --replaying_threads; });
      context.counter_for(job_).count_range(range, chosen);
    });
  });
}

void DispatchCounter::close_all_ranges() {
  for (Context* context : contexts()) job_.file.guard([&] { try_to_close_range(*context); });
}

/// Exit handlers run last to first. So this one is added anew for each range, to come before the
/// destructors of the libraries that CUPTI has loaded by now.
void DispatchCounter::close_ranges_at_exit() {
  static DispatchCounter* const counter = this;
  std::atexit([] {
    const OwnCalls own;
    if (counter->job_.file.belongs_to_this_process()) counter->close_all_ranges();
  });
}

void DispatchCounter::without_tracing(const std::function<void()>& action) {
  const SharedGate flushes = job_.tracer.hold_flushes();
  const SoleGate trace_gate = take_alone(trace_gate_);
  Tracer::pause();
  const Undo paused([&] { resume_tracing(); });
  action();
}

void DispatchCounter::start_counting(Scheduler::Choice choice, Context& context, Call& state) {
  state.flush_gate = job_.tracer.hold_flushes();
  if (!context.counter_for(job_).prepare(choice)) return;
  state.sole_trace_gate = take_alone(trace_gate_);
  Tracer::pause();
  context.counter->start();
}

void DispatchCounter::exit(const CUpti_CallbackData& call) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUPTI carries only an integer from entry to exit.
  std::unique_ptr<Call> state(reinterpret_cast<Call*>(*call.correlationData));
  if (state != nullptr && state->sole_trace_gate) stop_counting(call, context_of(call), *state);
  if (state != nullptr && result_of(call) != CUDA_SUCCESS) {
    context_of(call).ranges.forget(call.correlationId);
  }
  if (--call_depth > 0) return;

  const OwnCalls own;
  const CallKind kind = classify(call.functionName);
  if (kind == CallKind::kMakeGraph) unroller_.note_made(call);
  if (kind == CallKind::kChangeGraph) unroller_.note_changed(call);
  if (kind == CallKind::kLaunchGraph && state != nullptr) {
    // The nodes need the other gates.
    const SharedGate unrolling = std::move(state->unrolling_gate);
    state.reset();
    unroller_.exit_launch(call);
  }

  // A capture that was invalidated is over too, although ending it fails.
  const CUresult result = result_of(call);
  const bool not_begun = kind == CallKind::kBeginCapture && result != CUDA_SUCCESS;
  const bool ended = kind == CallKind::kEndCapture && result != CUDA_ERROR_ILLEGAL_STATE &&
                     result != CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
  if (not_begun || ended) --open_captures_;
}

void DispatchCounter::stop_counting(const CUpti_CallbackData& call, Context& context, Call& state) {
  if (!job_.file.guard([&] { context.counter->stop(call, state.shape); })) {
    ++context.failures;
    context.counter->abandon();
  }
  resume_tracing();
}

void DispatchCounter::resume_tracing() {
  job_.file.guard([&] {
    job_.lister.load_watch().pause();
    Tracer::resume();
    job_.lister.load_watch().resume();
  });
}

void DispatchCounter::release_idle(std::chrono::milliseconds time) {
  const OwnCalls own;
  for (Context* context : contexts()) {
    const SoleGate gate(context->gate, std::try_to_lock);
    if (gate && !is_capturing() && context->counter) context->counter->release_if_idle(time);
  }
}

void DispatchCounter::release_all() {
  close_all_ranges();
  for (Context* context : contexts()) {
    job_.file.guard([&] {
      const SoleGate gate = take_alone(context->gate);
      if (context->counter) context->counter->release();
    });
  }
}

void DispatchCounter::finish() {
  const OwnCalls own;
  finished_ = true;
  release_all();
}

DispatchCounter::Context& DispatchCounter::context_of(const CUpti_CallbackData& call) {
  const std::scoped_lock lock(contexts_mutex_);
  std::unique_ptr<Context>& context = contexts_[call.contextUid];
  if (context == nullptr) context = std::make_unique<Context>(job_, call);
  if (contexts_.size() > 1) job_.sharing.note_unseen_writes();
  return *context;
}

std::vector<DispatchCounter::Context*> DispatchCounter::contexts() {
  const std::scoped_lock lock(contexts_mutex_);
  std::vector<Context*> all;
  for (const auto& entry : contexts_) all.push_back(entry.second.get());
  return all;
}

}  // namespace ridge::collect::nvidia
