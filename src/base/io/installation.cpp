#include "base/io/installation.h"

#include <dlfcn.h>

#include "base/error.h"

namespace ridge::inline base {

std::filesystem::path installed_file(std::string_view name) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  return program.parent_path().parent_path() / "lib/ridge" / name;
}

void* module_symbol(std::string_view module, const char* symbol, std::string_view advice) {
  void* handle = dlopen(installed_file(module).c_str(), RTLD_NOW);
  void* address = handle == nullptr ? nullptr : dlsym(handle, symbol);
  if (address == nullptr) throw InputError("cannot load {}: {}. {}", module, dlerror(), advice);
  return address;
}

}  // namespace ridge::inline base
