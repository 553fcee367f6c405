#include "collect/checks/vendor_checks.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <linux/capability.h>

#include "base/text.h"
#include "code/disassemblers/nvdisasm.h"
#include "collect/cupti_places.h"
#include "collect/host.h"
#include "collect/system_files.h"

namespace ridge::collect::nvidia {
namespace {

/// The only major version that the collector is built for.
constexpr int kCudaVersion = 13;
/// CAP_PERFMON, which the headers of kernels before 5.8 lack.
constexpr int kPerformanceMonitoring = 38;

Check check_driver(const Discovery& found) {
  if (found.gpus.empty()) {
    return Check::failed("driver", "found no GPU to profile on: " + found.why_none,
                         "Make nvidia-smi list the GPU; start a container with --gpus all");
  }
  const std::string_view version = found.gpus.front().device.detail("cuda_version");
  const std::string finding = fmt::format("the NVIDIA driver supports CUDA {}", version);
  if (to_double(version) >= kCudaVersion) return Check::passed("driver", finding);
  return Check::failed("driver", fmt::format("{}, and CUPTI needs {}", finding, kCudaVersion),
                       "Install driver 580 or later");
}

/// A workload describes one device, and its peaks would be wrong for any other.
Check check_models(const std::vector<Gpu>& gpus) {
  const Device& first = gpus.front().device;
  for (const Gpu& gpu : gpus) {
    if (gpu.device.arch == first.arch && gpu.device.facts == first.facts) continue;
    return Check::failed(
        "gpus",
        fmt::format("the visible GPUs differ ({}, {})", first.detail("product_name"),
                    gpu.device.detail("product_name")),
        "Set CUDA_VISIBLE_DEVICES to GPUs of one model");
  }
  return Check::passed("gpus", fmt::format("{}: {} ({})", count_of(gpus.size(), "device"),
                                           first.detail("product_name"), first.arch));
}

Check check_collector() {
  const fs::path library = collector_library();
  if (is_present(library)) return Check::passed("collector", library);
  return Check::failed(
      "collector",
      fmt::format("this Ridge has no NVIDIA collector ({} is missing)", library.native()),
      fmt::format("Build it where CUDA {} and CUPTI are installed", kCudaVersion));
}

Check check_cupti() {
  const std::string library = fmt::format("libcupti.so.{}", kCudaVersion);
  for (const std::string& place : places_of(library)) {
    if (void* handle = dlopen(place.c_str(), RTLD_LAZY)) {
      dlclose(handle);
      return Check::passed("cupti", place + " loads");
    }
  }
  return Check::warning(
      "cupti",
      fmt::format("cannot load {}, so only a program with its own can be profiled", library),
      "Install CUPTI, and set CUDA_HOME to the toolkit that has it");
}

Check check_disassembler() {
  const code::Tool nvdisasm = code::find_nvdisasm();
  if (const fs::path path = nvdisasm.first(); !path.empty()) return Check::passed("nvdisasm", path);
  return Check::warning("nvdisasm",
                        "there is no nvdisasm, so a profile names no source lines or instructions",
                        nvdisasm.advice());
}

Check check_permission() {
  constexpr const char* kRemedy =
      "Run as root (in a container, with --cap-add SYS_ADMIN), or load the nvidia module with "
      "NVreg_RestrictProfilingToAdminUsers=0";
  const std::string admin_only =
      read_properties(system_path("/proc/driver/nvidia/params"), ':')["RmProfilingAdminOnly"];
  if (admin_only == "0") return Check::passed("counters", "every user may read them");
  if (has_capability(CAP_SYS_ADMIN) || has_capability(kPerformanceMonitoring)) {
    return Check::passed("counters", "this user has the privilege to read them");
  }
  if (admin_only.empty()) {
    return Check::warning("counters", "the driver does not say who may read them", kRemedy);
  }
  Check check =
      Check::failed("counters", "the driver keeps the counters for administrators", kRemedy);
  check.is_certain = false;  // Times need no privilege, and the driver has the last word.
  return check;
}

}  // namespace

std::vector<Check> check_all(const Discovery& found, const Needs& needs) {
  std::vector<Check> checks = {check_driver(found)};
  if (!found.gpus.empty()) checks.push_back(check_models(found.gpus));
  checks.insert(checks.end(),
                {check_collector(), check_cupti(), check_disassembler(), check_permission()});
  if (needs.attach) {
    checks.push_back(Check::failed("attach", "Ridge cannot attach to a process on NVIDIA's GPUs",
                                   "Name the program after -- instead"));
  }
  return checks;
}

}  // namespace ridge::collect::nvidia
