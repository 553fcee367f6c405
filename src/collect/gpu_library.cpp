#include "collect/gpu_library.h"

#include <dlfcn.h>

#include "collect/amd/rocm.h"

namespace ridge::collect {

GpuLibrary GpuLibrary::cuda() { return {"the NVIDIA driver", {"libcuda.so.1"}, "cuGetErrorName"}; }

GpuLibrary GpuLibrary::hip() {
  std::vector<std::string> files;
  const auto look_in = [&](const fs::path& folder) {
    for (const char* name : {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6"}) {
      files.push_back(folder / name);
    }
  };
  // That of rocprofv3's own ROCm comes first, since the two must match. A bare name is searched
  // for.
  if (const fs::path root = amd::find_rocm().root; !root.empty()) look_in(root / "lib");
  look_in("");
  return {"the HIP runtime", files, "hipDrvGetErrorName"};
}

GpuLibrary::GpuLibrary(const char* title, const std::vector<std::string>& files,
                       const char* error_namer)
    : title_(title), error_namer_(error_namer) {
  for (const std::string& file : files) {
    handle_ = dlopen(file.c_str(), RTLD_NOW);
    if (handle_ != nullptr) return;
  }
}

void* GpuLibrary::function(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw InputError("{} is too old: it lacks {}", title_, name);
  return address;
}

void GpuLibrary::check(const char* name, int error) const {
  if (error != 0) throw InputError("{} failed: {} gave {}", title_, name, error_name(error));
}

std::string GpuLibrary::error_name(int error) const {
  const char* name = nullptr;
  try_call(error_namer_, error, &name);
  return name != nullptr ? name : fmt::format("error {}", error);
}

}  // namespace ridge::collect
