#include "collect/gpu_library.h"

#include <dlfcn.h>

#include "base/text.h"

namespace ridge {

GpuLibrary GpuLibrary::cuda() { return {"the NVIDIA driver", {"libcuda.so.1"}, "cuGetErrorName"}; }

GpuLibrary GpuLibrary::hip() {
  std::vector<std::string> folders = {"", "/opt/rocm/lib/"};
  if (const std::string_view rocm = environment("ROCM_PATH"); !rocm.empty()) {
    folders.insert(folders.begin(), fmt::format("{}/lib/", rocm));
  }
  std::vector<std::string> files;
  for (const std::string& folder : folders) {
    for (const char* version : {"", ".7", ".6"}) {
      files.push_back(fmt::format("{}libamdhip64.so{}", folder, version));
    }
  }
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

}  // namespace ridge
