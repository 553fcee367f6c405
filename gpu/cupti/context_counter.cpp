#include "cupti/context_counter.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string_view>
#include <utility>

#include "collect/nvidia/likeness.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

/// The trace reports what the hardware sets aside, and a counted dispatch must look like the
/// others.
constexpr uint32_t kFewestRegisters = 16;

constexpr size_t kTurnsPerReading = 32;

uint32_t registers_of(CUfunction function, uint32_t gpu) {
  return std::max(kernel_attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS, gpu), kFewestRegisters);
}

uint64_t volume(const std::array<uint32_t, 3>& extent) {
  return uint64_t{extent[0]} * extent[1] * extent[2];
}

/// Whether a replay that gave these values may have missed what the program leaves in the L2. A
/// kernel that reads more than the L2 holds finds little there anyway, and one that is shorter than
/// counting's overhead gains nothing by being counted again.
bool is_distorted(const CounterConfig& config, const std::vector<double>& values,
                  CUcontext context) {
  const double duration_ns = values.front();
  if (duration_ns < kCountingAddsNs || duration_ns >= kReplayDistortsBelowNs) return false;
  const auto read = std::ranges::find(config.names, std::string_view("dram__bytes_read.sum"));
  if (read == config.names.end()) return true;
  int l2_bytes = 0;
  RIDGE_DRIVER(cuDeviceGetAttribute, &l2_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
               static_cast<CUdevice>(gpu_of(context)));
  return values[static_cast<size_t>(read - config.names.begin())] < l2_bytes;
}

}  // namespace

ContextCounter::ContextCounter(const Job& job, CUcontext context, uint32_t context_id,
                               Scheduler& scheduler)
    : job_(job),
      context_(context),
      context_id_(context_id),
      scheduler_(scheduler),
      plan_(context, job.request, job.file) {}

std::optional<ContextCounter::Turn> ContextCounter::turn_for(Scheduler::Choice choice) {
  if (choice.replay) return Turn{choice.site, protocol::kEveryPass, &plan_.whole()};
  const std::span<const CounterConfig> passes = plan_.passes();
  std::optional<size_t> pass = job_.request.pass;
  if (job_.request.method != protocol::Method::kOnePass) {
    if (!rotation_) rotation_.emplace(passes.size());
    pass = rotation_->take_turn(choice.site, choice.origin);
  }
  if (!pass || *pass >= passes.size()) return std::nullopt;
  return Turn{choice.site, static_cast<int32_t>(*pass), &passes[*pass]};
}

bool ContextCounter::prepare(Scheduler::Choice choice) {
  const std::optional<Turn> turn = turn_for(choice);
  if (!turn) return false;
  next_ = *turn;
  // Before taking the counters, because earlier work may wait for the process that has them.
  RIDGE_DRIVER(cuCtxSynchronize);
  const Session::Mode mode = choice.replay ? Session::Mode::kReplay : Session::Mode::kOnePass;
  if (session_ && !session_->has_room_under(*next_.config)) read_turns();
  if (session_ && !session_->can_switch_to(*next_.config, mode)) session_.reset();
  const bool is_new = !session_;
  if (is_new) {
    session_.emplace(context_, plan_, mode, choice.replay ? 1 : kTurnsPerReading, job_.folder);
  }
  session_->prepare(*next_.config);
  last_use_ = std::chrono::steady_clock::now();

  // A new session empties the L2, so one dispatch warms it again. Not twice running, since a
  // program that pauses between dispatches has a new session for each.
  warming_ = is_new && !warming_ && !choice.replay && rotation_ && next_.config->has_time();
  if (warming_) rotation_->return_turn(next_.site, next_.pass);
  return !warming_;
}

void ContextCounter::start() { session_->start(); }

void ContextCounter::stop(const CUpti_CallbackData& call, const LaunchShape& shape) {
  const bool launched = result_of(call) == CUDA_SUCCESS;
  if (launched) record_dispatch(call, shape);
  session_->stop(launched);
  // Other streams must not join the dispatch while it runs.
  RIDGE_DRIVER(cuCtxSynchronize);
  if (next_.pass == protocol::kEveryPass) read_turns();
  last_use_ = std::chrono::steady_clock::now();
}

void ContextCounter::record_dispatch(const CUpti_CallbackData& call, const LaunchShape& shape) {
  const uint32_t gpu = gpu_of(context_);
  const auto attribute = [&](CUfunction_attribute which) {
    return kernel_attribute(shape.function, which, gpu);
  };
  job_.tracer.add(
      {.blocks = volume(shape.blocks),
       .threads_per_block = static_cast<uint32_t>(volume(shape.threads)),
       .call = call.correlationId,
       .gpu = gpu,
       .shared_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + shape.dynamic_shared_bytes,
       .registers = registers_of(shape.function, gpu)},
      call.symbolName);
  next_.call = call.correlationId;
  record_turn(next_, shape.function);
}

void ContextCounter::record_turn(const Turn& turn, CUfunction function) {
  const uint32_t gpu = gpu_of(context_);
  job_.file.write(
      protocol::Counted{turn.call, context_id_, turn.site, turn.pass,
                        kernel_attribute(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, gpu),
                        registers_of(function, gpu)});
  unread_.push_back(turn);
}

void ContextCounter::count_range(Range& range, std::span<const size_t> chosen) {
  const auto count_launch = [&](const StoredCall& launch) {
    RIDGE_DRIVER(cuCtxSynchronize);
    session_->start();
    launch();
    session_->stop(/*launched=*/true);
    RIDGE_DRIVER(cuCtxSynchronize);
  };
  // The program goes on with what its own run left, to the last bit, whatever the replays do.
  without_effect(context_, [&] {
    const Undo has_session([&] { abandon(); });
    session_.emplace(context_, plan_, Session::Mode::kRange, chosen.size(), job_.folder);
    do {
      range.rewind();
      session_->prepare(plan_.whole());
      range.replay(chosen, count_launch);
    } while (session_->finish_pass());
    for (const size_t index : chosen) {
      const Range::Launch& launch = range.launches()[index];
      record_turn(
          {launch.site, protocol::kEveryPass, &plan_.whole(), launch.call, /*is_of_range=*/true},
          launch.function);
    }
    read_turns();
  });
}

void ContextCounter::read_turns() {
  const std::vector<Turn> turns = std::exchange(unread_, {});
  const std::vector<std::vector<double>> readings = session_->read();
  for (size_t i = 0; i < turns.size(); ++i) {
    const std::vector<double>& values = readings[i];
    job_.file.write(protocol::Values{turns[i].call},
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
    tell_scheduler(turns[i], values);
  }
}

void ContextCounter::tell_scheduler(const Turn& turn, const std::vector<double>& values) {
  std::optional<double> duration;
  if (turn.config->has_time() && std::isfinite(values.front())) duration = values.front();
  if (turn.pass == protocol::kEveryPass) {
    if (duration) {
      note_complete(turn.site,
                    {*duration, !turn.is_of_range && is_distorted(*turn.config, values, context_)});
    }
    return;
  }
  if (!rotation_) return;
  const Rotation::Progress progress = rotation_->finish_turn(turn.site, turn.pass, duration);
  if (progress == Rotation::Progress::kUnsteady) scheduler_.note_unsteady(turn.site);
  if (progress == Rotation::Progress::kComplete) {
    note_complete(turn.site, {rotation_->duration_of(turn.site)});
  }
}

void ContextCounter::note_complete(uint32_t site, Sites::Measurement measurement) {
  scheduler_.note_complete(site, measurement);
  std::ofstream(job_.folder + "/" + protocol::kProgressFile, std::ios::app).put('.');
}

void ContextCounter::release_if_idle(std::chrono::milliseconds time) {
  if (session_ && std::chrono::steady_clock::now() - last_use_ >= time) release();
}

void ContextCounter::release() {
  if (!session_) return;
  const CurrentContext current(context_);
  // Work that is queued may take long, and its records must reach the file meanwhile.
  const bool is_idle = job_.file.guard([] { RIDGE_DRIVER(cuCtxSynchronize); });
  const auto flushes = job_.tracer.hold_flushes();
  if (is_idle) job_.file.guard([&] { read_turns(); });
  abandon();
}

void ContextCounter::abandon() {
  unread_.clear();
  session_.reset();
}

}  // namespace ridge::collect::nvidia
