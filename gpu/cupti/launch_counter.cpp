#include "cupti/launch_counter.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <optional>
#include <shared_mutex>
#include <utility>

#include "cupti/driver_call.h"
#include "cupti/replay.h"
#include "cupti/tracer.h"
#include "cupti/vendor.h"

namespace ridge::nvidia {
namespace {

/// Another thread may be inside a copy that waits for this very launch, so the wait must end.
constexpr std::chrono::seconds kGateTimeout{5};

/// Makes the program's processes and contexts take turns, since a GPU has one set of counters.
class CounterTurn {
 public:
  explicit CounterTurn(const std::string& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    // Going on without the lock is safe: CUPTI refuses a second user, and that is reported.
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  ~CounterTurn() {
    // Closing is not enough when a fork has copied the descriptor.
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }
  CounterTurn(const CounterTurn&) = delete;
  CounterTurn& operator=(const CounterTurn&) = delete;

 private:
  int descriptor_;
};

CUresult result_of(const CUpti_CallbackData& call) {
  return *static_cast<const CUresult*>(call.functionReturnValue);
}

/// The driver makes calls of its own inside the program's. Only the outermost one matters.
thread_local int call_depth = 0;

}  // namespace

struct LaunchCounter::Context {
  std::shared_timed_mutex gate;
  std::optional<CounterConfig> config;
  /// Set when the counters cannot be set up at all, so that it is not tried for every kernel.
  std::atomic<bool> refused = false;
};

/// What a call holds from entry to exit. Members are released from the last to the first.
struct LaunchCounter::Call {
  std::shared_lock<std::shared_timed_mutex> shared_gate;
  std::unique_lock<std::shared_timed_mutex> sole_gate;
  std::optional<CounterTurn> turn;
  std::optional<Replay> replay;
};

LaunchCounter::LaunchCounter(RecordFile& file, std::string folder,
                             std::vector<std::string> counters)
    : file_(file), folder_(std::move(folder)), counters_(std::move(counters)) {}

LaunchCounter::~LaunchCounter() = default;

void LaunchCounter::enter(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  *call.correlationData = 0;
  if (call_depth++ > 0) return;
  if (classify(call.functionName) == CallKind::kBeginCapture) ++open_captures_;

  Context& context = context_of(call);
  auto state = std::make_unique<Call>();
  if (should_count(id, call, context)) {
    file_.guard([&] { start_replay(call.context, context, *state); });
  }
  if (!state->sole_gate) state->shared_gate = std::shared_lock(context.gate);
  *call.correlationData = reinterpret_cast<uintptr_t>(state.release());
}

void LaunchCounter::exit(CUpti_CallbackId id, const CUpti_CallbackData& call) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUPTI carries only an integer from entry to exit.
  const std::unique_ptr<Call> state(reinterpret_cast<Call*>(*call.correlationData));
  if (state != nullptr && state->replay) file_.guard([&] { finish_replay(id, call, *state); });
  if (--call_depth > 0) return;

  // A capture that was invalidated is over too, although ending it fails.
  const CallKind kind = classify(call.functionName);
  const CUresult result = result_of(call);
  const bool not_begun = kind == CallKind::kBeginCapture && result != CUDA_SUCCESS;
  const bool ended = kind == CallKind::kEndCapture && result != CUDA_ERROR_ILLEGAL_STATE &&
                     result != CUDA_ERROR_STREAM_CAPTURE_UNMATCHED;
  if (not_begun || ended) --open_captures_;
}

LaunchCounter::Context& LaunchCounter::context_of(const CUpti_CallbackData& call) {
  const std::scoped_lock lock(contexts_mutex_);
  std::unique_ptr<Context>& context = contexts_[call.contextUid];
  if (context == nullptr) context = std::make_unique<Context>();
  return *context;
}

bool LaunchCounter::should_count(CUpti_CallbackId id, const CUpti_CallbackData& call,
                                 Context& context) {
  if (call.context == nullptr || context.refused || open_captures_ > 0) return false;
  const std::optional<LaunchShape> shape = launch_shape(id, call);
  return shape && call.symbolName != nullptr && sampler_.choose(call.symbolName, *shape);
}

void LaunchCounter::start_replay(CUcontext handle, Context& context, Call& state) {
  state.sole_gate = std::unique_lock(context.gate, kGateTimeout);
  if (!state.sole_gate) throw Failure("another thread kept the GPU busy");
  if (open_captures_ > 0) return;
  // Before taking a turn, because earlier work may wait for the process that has it.
  RIDGE_DRIVER(cuCtxSynchronize);
  state.turn.emplace(folder_);

  if (!context.config) {
    context.refused = true;
    context.config.emplace(handle, counters_);
    context.refused = false;
    for (const std::string& counter : context.config->unknown()) {
      file_.write(to_line(protocol::Problem{Failure::Cause::kUnknownCounter, counter}));
    }
  }
  state.replay.emplace(handle, *context.config);
}

void LaunchCounter::finish_replay(CUpti_CallbackId id, const CUpti_CallbackData& call,
                                  Call& state) {
  protocol::Sample sample;
  if (result_of(call) == CUDA_SUCCESS) {
    file_.guard([&] {
      sample = state.replay->finish();
      sample.local_bytes = local_bytes(launch_shape(id, call)->function, call.context);
    });
  }
  state.replay.reset();
  sample.call = call.correlationId;
  file_.write(to_line(sample));
  // With the only context idle nothing is running, and a process that skips exit loses less.
  if (has_one_context()) flush_trace();
}

bool LaunchCounter::has_one_context() {
  const std::scoped_lock lock(contexts_mutex_);
  return contexts_.size() == 1;
}

}  // namespace ridge::nvidia
