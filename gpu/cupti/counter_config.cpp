#include "cupti/counter_config.h"

#include <cupti.h>
#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include <cmath>

#include "cupti/vendor.h"

namespace ridge::nvidia {
namespace {

/// Always collected, and first in the list: a replayed launch has no other true time.
constexpr char kDuration[] = "gpu__time_duration.sum";

const char* chip_name(CUcontext context) {
  uint32_t ordinal = 0;
  RIDGE_CUPTI(cuptiGetDeviceId, context, &ordinal);
  auto chip = RIDGE_PARAMS(CUpti_Device_GetChipName_Params, .deviceIndex = ordinal);
  RIDGE_CUPTI(cuptiDeviceGetChipName, &chip);
  return chip.pChipName;
}

std::vector<uint8_t> counter_availability(CUcontext context) {
  auto query = RIDGE_PARAMS(CUpti_Profiler_GetCounterAvailability_Params, .ctx = context);
  RIDGE_CUPTI(cuptiProfilerGetCounterAvailability, &query);
  std::vector<uint8_t> image(query.counterAvailabilityImageSize);
  query.pCounterAvailabilityImage = image.data();
  RIDGE_CUPTI(cuptiProfilerGetCounterAvailability, &query);
  return image;
}

}  // namespace

CounterConfig::CounterConfig(CUcontext context, std::span<const std::string> wanted) {
  auto profiler = RIDGE_PARAMS(CUpti_Profiler_Initialize_Params);
  RIDGE_CUPTI(cuptiProfilerInitialize, &profiler);
  availability_ = counter_availability(context);
  auto host = RIDGE_PARAMS(
      CUpti_Profiler_Host_Initialize_Params, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
      .pChipName = chip_name(context), .pCounterAvailabilityImage = availability_.data());
  RIDGE_CUPTI(cuptiProfilerHostInitialize, &host);
  host_.reset(host.pHostObject);

  names_.push_back(kDuration);
  for (const std::string& counter : wanted) {
    if (chip_has(counter.c_str())) {
      names_.push_back(counter.c_str());
    } else {
      unknown_.push_back(counter);
    }
  }
  schedule();
}

// Asked beforehand, because one unknown name makes CUPTI refuse all later ones too.
bool CounterConfig::chip_has(const char* counter) const {
  auto query = RIDGE_PARAMS(CUpti_Profiler_Host_GetMetricProperties_Params,
                            .pHostObject = host_.get(), .pMetricName = counter);
  return RIDGE_CUPTI_SYMBOL(cuptiProfilerHostGetMetricProperties)(&query) == CUPTI_SUCCESS;
}

void CounterConfig::schedule() {
  auto add = RIDGE_PARAMS(CUpti_Profiler_Host_ConfigAddMetrics_Params, .pHostObject = host_.get(),
                          .ppMetricNames = names_.data(), .numMetrics = names_.size());
  RIDGE_CUPTI(cuptiProfilerHostConfigAddMetrics, &add);
  auto size =
      RIDGE_PARAMS(CUpti_Profiler_Host_GetConfigImageSize_Params, .pHostObject = host_.get());
  RIDGE_CUPTI(cuptiProfilerHostGetConfigImageSize, &size);
  image_.resize(size.configImageSize);
  auto get = RIDGE_PARAMS(CUpti_Profiler_Host_GetConfigImage_Params, .pHostObject = host_.get(),
                          .configImageSize = image_.size(), .pConfigImage = image_.data());
  RIDGE_CUPTI(cuptiProfilerHostGetConfigImage, &get);
}

protocol::Sample CounterConfig::evaluate(std::span<const uint8_t> data) {
  std::vector<double> values(names_.size());
  auto query = RIDGE_PARAMS(
      CUpti_Profiler_Host_EvaluateToGpuValues_Params, .pHostObject = host_.get(),
      .pCounterDataImage = data.data(), .counterDataImageSize = data.size(), .rangeIndex = 0,
      .ppMetricNames = names_.data(), .numMetrics = names_.size(), .pMetricValues = values.data());
  RIDGE_CUPTI(cuptiProfilerHostEvaluateToGpuValues, &query);

  // CUPTI gives NaN for what it failed to collect.
  if (!std::isfinite(values.front())) throw Failure("CUPTI gave no time for a replayed launch");
  protocol::Sample sample{.duration_ns = static_cast<uint64_t>(std::llround(values.front()))};
  for (size_t i = 1; i < names_.size(); ++i) {
    if (std::isfinite(values[i])) sample.counters.emplace(names_[i], values[i]);
  }
  return sample;
}

void CounterConfig::HostDeleter::operator()(CUpti_Profiler_Host_Object* host) const {
  auto params = RIDGE_PARAMS(CUpti_Profiler_Host_Deinitialize_Params, .pHostObject = host);
  RIDGE_CUPTI_SYMBOL(cuptiProfilerHostDeinitialize)(&params);
}

}  // namespace ridge::nvidia
