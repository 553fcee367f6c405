#include "cupti/replay.h"

#include "cupti/vendor.h"

namespace ridge::nvidia {

Replay::Replay(CUcontext context, CounterConfig& config) : config_(config) {
  auto enable = RIDGE_PARAMS(CUpti_RangeProfiler_Enable_Params, .ctx = context);
  RIDGE_CUPTI(cuptiRangeProfilerEnable, &enable);
  profiler_.reset(enable.pRangeProfilerObject);
  prepare_data();

  auto setup = RIDGE_PARAMS(
      CUpti_RangeProfiler_SetConfig_Params, .pRangeProfilerObject = profiler_.get(),
      .configSize = config.image().size(), .pConfig = config.image().data(),
      .counterDataImageSize = data_.size(), .pCounterDataImage = data_.data(),
      .range = CUPTI_AutoRange, .replayMode = CUPTI_KernelReplay, .maxRangesPerPass = 1,
      .numNestingLevels = 1, .minNestingLevel = 1, .passIndex = 0, .targetNestingLevel = 1);
  RIDGE_CUPTI(cuptiRangeProfilerSetConfig, &setup);
  auto start =
      RIDGE_PARAMS(CUpti_RangeProfiler_Start_Params, .pRangeProfilerObject = profiler_.get());
  RIDGE_CUPTI(cuptiRangeProfilerStart, &start);
}

// A profiler that is disabled without being stopped stalls the launches that follow.
Replay::~Replay() {
  if (!stopped_) stop();
}

void Replay::prepare_data() {
  auto size = RIDGE_PARAMS(
      CUpti_RangeProfiler_GetCounterDataSize_Params, .pRangeProfilerObject = profiler_.get(),
      .pMetricNames = config_.names().data(), .numMetrics = config_.names().size(),
      .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
  RIDGE_CUPTI(cuptiRangeProfilerGetCounterDataSize, &size);
  data_.resize(size.counterDataSize);
  auto clear = RIDGE_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params,
                            .pRangeProfilerObject = profiler_.get(),
                            .counterDataSize = data_.size(), .pCounterData = data_.data());
  RIDGE_CUPTI(cuptiRangeProfilerCounterDataImageInitialize, &clear);
}

CUptiResult Replay::stop() {
  stopped_ = true;
  auto params =
      RIDGE_PARAMS(CUpti_RangeProfiler_Stop_Params, .pRangeProfilerObject = profiler_.get());
  return RIDGE_CUPTI_SYMBOL(cuptiRangeProfilerStop)(&params);
}

protocol::Sample Replay::finish() {
  check(stop(), "cuptiRangeProfilerStop");
  auto decode =
      RIDGE_PARAMS(CUpti_RangeProfiler_DecodeData_Params, .pRangeProfilerObject = profiler_.get());
  RIDGE_CUPTI(cuptiRangeProfilerDecodeData, &decode);
  auto info = RIDGE_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params,
                           .pCounterDataImage = data_.data(), .counterDataImageSize = data_.size());
  RIDGE_CUPTI(cuptiRangeProfilerGetCounterDataInfo, &info);
  if (info.numTotalRanges != 1 || decode.numOfRangeDropped != 0) {
    throw Failure("CUPTI did not count exactly one kernel for a launch");
  }
  return config_.evaluate(data_);
}

void Replay::ProfilerDeleter::operator()(CUpti_RangeProfiler_Object* profiler) const {
  auto params = RIDGE_PARAMS(CUpti_RangeProfiler_Disable_Params, .pRangeProfilerObject = profiler);
  RIDGE_CUPTI_SYMBOL(cuptiRangeProfilerDisable)(&params);
}

}  // namespace ridge::nvidia
