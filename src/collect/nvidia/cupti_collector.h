#pragma once

#include <utility>
#include <vector>

#include "collect/collector.h"
#include "collect/nvidia/discovery.h"

namespace ridge::collect::nvidia {

/// This collector works through the library of gpu/cupti, which the driver loads into each process.
/// That library packs the counters into passes and chooses the dispatches to count.
class CuptiCollector : public Collector {
 public:
  explicit CuptiCollector(std::vector<Gpu> gpus) : gpus_(std::move(gpus)) {}

  const Device& device() const override { return gpus_.front().device; }
  Collected run(const Command& application, const RunPlan& plan) override;

 private:
  std::vector<Gpu> gpus_;
};

}  // namespace ridge::collect::nvidia
