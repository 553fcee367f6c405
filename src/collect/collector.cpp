#include "collect/collector.h"

#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "collect/nvidia/cupti_collector.h"

namespace ridge {
namespace {

bool has_amd_gpu() {
  std::error_code ignored;
  return fs::exists("/dev/kfd", ignored);
}

}  // namespace

std::unique_ptr<Collector> open_collector() {
  nvidia::Discovery found = nvidia::discover_gpus();
  if (!found.gpus.empty()) return std::make_unique<nvidia::CuptiCollector>(std::move(found.gpus));
  if (has_amd_gpu()) {
    throw InputError(
        "this machine has an AMD GPU, and this version profiles only on NVIDIA's ({}). Record with "
        "rocprof-compute, then use ridge analyze",
        found.why_none);
  }
  throw InputError("found no GPU to profile on: {}", found.why_none);
}

}  // namespace ridge
