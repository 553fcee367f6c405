#include "cupti/session.h"

#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "cupti/driver_call.h"
#include "cupti/vendor.h"

namespace ridge::collect::nvidia {
namespace {

int open_lock_file(const std::string& folder, CUcontext context) {
  std::string path = folder + "/gpu";
  for (const uint8_t byte : uuid_of(gpu_of(context))) path += '-' + std::to_string(byte);
  return open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

}  // namespace

GpuLock::GpuLock(const std::string& folder, CUcontext context)
    : descriptor_(open_lock_file(folder, context)) {
  // Going on without the lock is safe: CUPTI refuses a second user, and that is reported.
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

GpuLock::~GpuLock() {
  // Closing is not enough when a fork has copied the descriptor.
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
}

Session::Session(CUcontext context, CounterPlan& plan, Mode mode, size_t capacity,
                 const std::string& folder)
    : context_(context), plan_(plan), mode_(mode), capacity_(capacity), lock_(folder, context) {
  prepare_data();
  auto begin = RIDGE_PARAMS(
      CUpti_Profiler_BeginSession_Params, .ctx = context_, .counterDataImageSize = data_.size(),
      .pCounterDataImage = data_.data(), .counterDataScratchBufferSize = scratch_.size(),
      .pCounterDataScratchBuffer = scratch_.data(), .range = CUPTI_AutoRange,
      .replayMode = mode_ == Mode::kReplay ? CUPTI_KernelReplay : CUPTI_UserReplay,
      .maxRangesPerPass = capacity_, .maxLaunchesPerPass = capacity_);
  RIDGE_CUPTI(cuptiProfilerBeginSession, &begin);
  empty_data_ = data_;
}

Session::~Session() {
  auto pass = RIDGE_PARAMS(CUpti_Profiler_EndPass_Params, .ctx = context_);
  if (in_pass_) RIDGE_CUPTI_SYMBOL(cuptiProfilerEndPass)(&pass);
  auto config = RIDGE_PARAMS(CUpti_Profiler_UnsetConfig_Params, .ctx = context_);
  if (config_ != nullptr) RIDGE_CUPTI_SYMBOL(cuptiProfilerUnsetConfig)(&config);
  auto session = RIDGE_PARAMS(CUpti_Profiler_EndSession_Params, .ctx = context_);
  RIDGE_CUPTI_SYMBOL(cuptiProfilerEndSession)(&session);
}

void Session::prepare_data() {
  data_ = plan_.empty_data_image(capacity_);
  auto size = RIDGE_PARAMS(CUpti_Profiler_CounterDataImage_CalculateScratchBufferSize_Params,
                           .counterDataImageSize = data_.size(), .pCounterDataImage = data_.data());
  RIDGE_CUPTI(cuptiProfilerCounterDataImageCalculateScratchBufferSize, &size);
  scratch_.resize(size.counterDataScratchBufferSize);
  auto clear = RIDGE_PARAMS(CUpti_Profiler_CounterDataImage_InitializeScratchBuffer_Params,
                            .counterDataImageSize = data_.size(), .pCounterDataImage = data_.data(),
                            .counterDataScratchBufferSize = scratch_.size(),
                            .pCounterDataScratchBuffer = scratch_.data());
  RIDGE_CUPTI(cuptiProfilerCounterDataImageInitializeScratchBuffer, &clear);
}

// CUPTI 13.0 crashes at the end of a session in which patching counters were followed by others.
bool Session::can_switch_to(const CounterConfig& config, Mode mode) const {
  return mode == mode_ && (config_ == nullptr || config_ == &config || config_->has_time());
}

bool Session::has_room_under(const CounterConfig& config) const {
  return config_ == &config && dispatches_ < capacity_;
}

void Session::select(const CounterConfig& config) {
  if (std::exchange(config_, nullptr) != nullptr) RIDGE_CUPTI_STEP(UnsetConfig, context_);
  auto set =
      RIDGE_PARAMS(CUpti_Profiler_SetConfig_Params, .ctx = context_, .pConfig = config.image.data(),
                   .configSize = config.image.size(), .minNestingLevel = 1, .numNestingLevels = 1,
                   .passIndex = 0, .targetNestingLevel = 1);
  RIDGE_CUPTI(cuptiProfilerSetConfig, &set);
  config_ = &config;
}

void Session::prepare(const CounterConfig& config) {
  if (config_ != &config) select(config);
  if (mode_ != Mode::kReplay && !in_pass_) {
    RIDGE_CUPTI_STEP(BeginPass, context_);
    in_pass_ = true;
  }
}

void Session::start() { RIDGE_CUPTI_STEP(EnableProfiling, context_); }

void Session::stop(bool launched) {
  if (launched) ++dispatches_;
  RIDGE_CUPTI_STEP(DisableProfiling, context_);
}

bool Session::finish_pass() {
  in_pass_ = false;
  auto pass = RIDGE_PARAMS(CUpti_Profiler_EndPass_Params, .ctx = context_);
  RIDGE_CUPTI(cuptiProfilerEndPass, &pass);
  RIDGE_CUPTI_STEP(FlushCounterData, context_);
  const bool needs_another = mode_ == Mode::kRange && pass.allPassesSubmitted == 0;
  if (needs_another) dispatches_ = 0;
  return needs_another;
}

std::vector<std::vector<double>> Session::read() {
  if (in_pass_) finish_pass();
  auto info = RIDGE_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params,
                           .pCounterDataImage = data_.data(), .counterDataImageSize = data_.size());
  RIDGE_CUPTI(cuptiRangeProfilerGetCounterDataInfo, &info);
  // Nothing but their order tells which values belong to which dispatch.
  if (info.numTotalRanges != std::exchange(dispatches_, 0)) {
    throw Failure("CUPTI did not count exactly one kernel for each dispatch");
  }
  std::vector<std::vector<double>> values;
  for (size_t dispatch = 0; dispatch < info.numTotalRanges; ++dispatch) {
    values.push_back(plan_.catalog().evaluate(data_, dispatch, config_->names));
  }
  std::ranges::copy(empty_data_, data_.begin());
  return values;
}

}  // namespace ridge::collect::nvidia
