#include "collect/roofs/cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <system_error>

#include "base/error.h"
#include "base/io/staged_output.h"
#include "base/text.h"
#include "collect/roofs/kernel_program.h"
#include "collect/system_files.h"

namespace ridge::collect::roofs {
namespace {

constexpr auto kKeyDetails = std::to_array<const char*>(
    {"gpu_uuid", "pci_address", "compute_partition", "memory_partition", "performance_level",
     "vbios", "amd_gpu_kernel_version", "rocm_version", "cuda_version"});

/// These give a process only a part of a GPU.
constexpr auto kKeyVariables = std::to_array<const char*>(
    {"HSA_CU_MASK", "ROC_GLOBAL_CU_MASK", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE"});

constexpr std::string_view kLastLine = "# end";

/// Empty for a user with no home.
fs::path cache_folder() {
  fs::path base = environment("XDG_CACHE_HOME");
  if (!base.is_absolute()) base = fs::path(environment("HOME")) / ".cache";
  return base.is_absolute() ? base / "ridge/roofs" : fs::path();
}

/// A home folder may serve a whole cluster.
std::string host_name() { return read_if_present(system_path("/proc/sys/kernel/hostname")); }

size_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

/// A build with debugging information may be too large to read whole.
size_t hash_of_file(const fs::path& path) {
  constexpr size_t kMixer = 31;
  File file = File::open(path);
  std::array<char, 16384> part{};
  size_t hash = 0;
  while (const size_t size = file.read(part)) hash = hash * kMixer + hash_of({part.data(), size});
  return hash;
}

std::string key_of(const Device& device, int64_t number) {
  std::string key;
  const auto add = [&](std::string_view name, const auto& value) {
    key += fmt::format("# {}: {}\n", name, value);
  };
  add("kernels", hash_of_file(kernel_program()));
  add("host", host_name());
  add("nvidia_driver", read_if_present(system_path("/sys/module/nvidia/version")));
  add("arch", device.arch);
  add("model", device.model);
  // The number changes with the visibility variables, so it is the last resort.
  if (device.detail("gpu_uuid").empty() && device.detail("pci_address").empty()) {
    add("number", fmt::format("{} of [{}]", number, environment("CUDA_VISIBLE_DEVICES")));
  }
  for (const auto& [name, value] : device.facts) add(name, value);
  for (const char* name : kKeyDetails) add(name, device.detail(name));
  for (const char* name : kKeyVariables) add(name, environment(name));
  return key;
}

/// Negative if there is no folder for it.
int open_lock_file() {
  const fs::path folder = cache_folder();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return -1;
  const fs::path path = folder / fmt::format("{:016x}.lock", hash_of(host_name()));
  return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

}  // namespace

CacheEntry::CacheEntry(const Device& device, int64_t number) : key_(key_of(device, number)) {
  if (const fs::path folder = cache_folder(); !folder.empty()) {
    path_ = folder / fmt::format("{:016x}.tsv", hash_of(key_));
  }
}

std::string CacheEntry::read() const {
  const std::string text = read_if_present(path_);
  const bool is_whole = text.starts_with(key_) && text.ends_with(kLastLine);
  return is_whole ? text.substr(key_.size()) : "";
}

void CacheEntry::write(std::string_view results) const {
  if (path_.empty()) throw InputError("neither XDG_CACHE_HOME nor HOME is set");
  StagedOutput staged(path_);
  write_file(staged.path(), fmt::format("{}{}{}\n", key_, results, kLastLine));
  staged.commit();
}

// Where files cannot be locked the benchmarks go ahead, and notice each other as any other load.
BenchmarkLock::BenchmarkLock() : descriptor_(open_lock_file()) {
  if (descriptor_) flock(descriptor_.number(), LOCK_EX);
}

}  // namespace ridge::collect::roofs
