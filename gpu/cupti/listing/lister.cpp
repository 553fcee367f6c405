#include "cupti/listing/lister.h"

#include <cupti_profiler_target.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cupti/stored_call.h"

namespace ridge::collect::nvidia {
namespace {

using Clock = std::chrono::steady_clock;

/// CUPTI's periods are powers of two, in cycles. Below this one, a full H100 drops a third of its
/// samples.
constexpr int kShortestPeriod = 7;
constexpr int kLongestPeriod = 31;
/// The period aims at so many samples from each SM, at a clock of about 2 GHz.
constexpr double kSamplesPerSm = 1000;
constexpr double kCyclesPerNs = 2;

/// A kernel that is short or fills few SMs is sampled again, until a share is good to a point.
constexpr uint64_t kEnoughSamples = 10'000;
constexpr int kMostSamplings = 32;
constexpr std::chrono::milliseconds kMostSamplingTime{200};

/// Patched code can run a hundred times slower.
constexpr double kLongestCountedNs = 250e6;

/// What fails this often, as on a chip that CUPTI cannot sample, is not tried for other kernels.
constexpr int kMostListingFailures = 6;

void run_once(const PendingLaunch& launch) {
  store(launch.id, launch.call)();
  RIDGE_DRIVER(cuCtxSynchronize);
}

/// This reads some tens of microseconds too high, which only makes a listing likelier.
double time_launch(const PendingLaunch& launch) {
  std::chrono::duration<double, std::nano> duration{};
  without_effect(launch.call.context, [&] {
    const auto start = Clock::now();
    run_once(launch);
    duration = Clock::now() - start;
  });
  return duration.count();
}

uint32_t period_for(double duration_ns) {
  return std::clamp(std::ilogb(duration_ns * kCyclesPerNs / kSamplesPerSm), kShortestPeriod,
                    kLongestPeriod);
}

}  // namespace

bool Lister::list(const PendingLaunch& launch, const Rehearsal& rehearsal) {
  const std::scoped_lock lock(mutex_);
  bool is_long_enough = true;
  attempt([&] {
    // Until then neither its calls nor its module's variables, which a checkpoint needs, are known.
    load_function(launch.shape.function);
    if (!may_rehearse(launch, rehearsal)) return;
    auto profiler = RIDGE_PARAMS(CUpti_Profiler_Initialize_Params);
    RIDGE_CUPTI(cuptiProfilerInitialize, &profiler);
    const double duration_ns = rehearsal.usual_ns > 0 ? rehearsal.usual_ns : time_launch(launch);
    is_long_enough = duration_ns >= rehearsal.least_ns;
    if (!is_long_enough) return;
    load_watch_.pause();
    KernelSamples samples;
    KernelCounts counts;
    attempt([&] { samples = sample(launch, duration_ns); });
    // If CUPTI 13.0 counts instructions before it has ever sampled, it loses all later counters.
    if (load_watch_.has(launch.call.context)) attempt([&] { counts = count(launch, duration_ns); });
    record(launch.call, samples, counts);
  });
  return is_long_enough;
}

bool Lister::may_rehearse(const PendingLaunch& launch, const Rehearsal& rehearsal) {
  if (cubins_.can_have_any_effect(launch.call.symbolName)) {
    decline("a kernel that can call printf, malloc or free is not rehearsed");
    return false;
  }
  if (sharing_.is_certain()) {
    decline(
        "no kernel is rehearsed once a worker thread has pinned memory, or memory is shared with "
        "another GPU or process");
    return false;
  }
  if (!rehearsal.is_chosen && sharing_.is_possible()) {
    decline(
        "with pinned buffers, only the kernels of -k are rehearsed, which is safe if no other "
        "thread fills those buffers meanwhile");
    return false;
  }
  if (!rehearsal.is_chosen && !Checkpoint::has_room_for(1)) {
    decline("with over half of the GPU's memory in use, only the kernels of -k are rehearsed");
    return false;
  }
  return true;
}

KernelSamples Lister::sample(const PendingLaunch& launch, double duration_ns) {
  CUcontext context = launch.call.context;
  PcSampler sampler(context, period_for(duration_ns));
  KernelSamples samples;
  // The first start takes long, and so is made outside the checkpoint.
  sampler.start();
  load_watch_.add(context);
  sampler.stop(launch.call.symbolName, samples);

  const auto deadline = Clock::now() + kMostSamplingTime;
  for (int i = 0; i < kMostSamplings; ++i) {
    without_effect(context, [&] {
      sampler.start();
      run_once(launch);
      sampler.stop(launch.call.symbolName, samples);
    });
    if (samples.total >= kEnoughSamples || Clock::now() > deadline) break;
  }
  if (samples.total == 0) throw Failure("CUPTI gave no PC samples");
  return samples;
}

KernelCounts Lister::count(const PendingLaunch& launch, double duration_ns) {
  if (duration_ns > kLongestCountedNs) {
    decline("a dispatch of over 250 ms is only sampled");
    return {};
  }
  CUcontext context = launch.call.context;
  const InstructionCounter& counter = counters_.try_emplace(gpu_of(context), context).first->second;
  KernelCounts counts;
  without_effect(context, [&] {
    counts = counter.count(context, launch.call.symbolName, [&] { run_once(launch); });
  });
  if (counts.by_offset.empty()) throw Failure("CUPTI counted no instructions");
  return counts;
}

void Lister::decline(const char* reason) {
  file_.write(protocol::Problem{Failure::Cause::kNoListing}, reason);
}

void Lister::record(const CUpti_CallbackData& call, const KernelSamples& samples,
                    const KernelCounts& counts) {
  if (samples.counts.empty() && counts.by_offset.empty()) return;
  const uint32_t cubin = samples.counts.empty() ? counts.cubin : samples.cubin;
  cubins_.save(cubin, folder_);
  std::string bytes;
  for (const auto& [place, count] : samples.counts) {
    append_record(bytes, protocol::Sampled{call.correlationId, place.first, count}, place.second);
  }
  for (const auto& [offset, values] : counts.by_offset) {
    append_record(bytes, protocol::Executed{call.correlationId, offset, values});
  }
  append_record(bytes, protocol::Listed{call.correlationId, cubin}, call.symbolName);
  file_.write_bytes(bytes);
}

void Lister::attempt(const std::function<void()>& step) {
  if (failures_ >= kMostListingFailures) return;
  try {
    step();
  } catch (const Failure& failure) {
    const bool is_grave = failure.cause() == Failure::Cause::kNotRestored;
    failures_ += is_grave ? kMostListingFailures : 1;
    file_.write(protocol::Problem{is_grave ? failure.cause() : Failure::Cause::kNoListing},
                failure.what());
  }
}

}  // namespace ridge::collect::nvidia
