#pragma once

#include <vector>

#include "base/file.h"
#include "collect/collector.h"
#include "collect/nvidia/discovery.h"

namespace ridge::nvidia {

/// Measures through the library of gpu/cupti, which the driver loads into each process of the
/// application. It replays a few launches of each kernel for all the counters at once.
class CuptiCollector : public Collector {
 public:
  explicit CuptiCollector(std::vector<Gpu> gpus);

  const Device& device() const override { return gpus_.front().device; }
  std::vector<Run> run(const Command& application, const RunPlan& plan) override;

 private:
  std::vector<Gpu> gpus_;
  fs::path library_;
};

}  // namespace ridge::nvidia
