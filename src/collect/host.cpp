#include "collect/host.h"

#include <array>
#include <ctime>

#include "base/text.h"
#include "collect/system_files.h"
#include "import/rocprof_compute/sysinfo.h"

namespace ridge::collect {
namespace {

/// "Thu Jul 10 21:33:20 2025 (UTC)".
std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%c (%Z)", &local)};
}

std::string system_text(std::string_view path) { return read_if_present(system_path(path)); }

std::string system_property(std::string_view path, char separator, const char* name) {
  return read_properties(system_path(path), separator)[name];
}

}  // namespace

void add_host_details(Device& device) {
  const auto set = [&](std::string_view column, std::string_view value) {
    import::set_sysinfo_field(device, column, value);
  };
  set("timestamp", timestamp());
  set("hostname", system_text("/proc/sys/kernel/hostname"));
  set("cpu_model", system_property("/proc/cpuinfo", ':', "model name"));
  set("sbios",
      system_text("/sys/class/dmi/id/bios_vendor") + system_text("/sys/class/dmi/id/bios_version"));
  set("linux_distro",
      replace_all(system_property("/etc/os-release", '=', "PRETTY_NAME"), "\"", ""));
  set("linux_kernel_version", system_text("/proc/sys/kernel/osrelease"));
  set("cpu_memory", replace_all(system_property("/proc/meminfo", ':', "MemTotal"), " kB", ""));
}

bool has_capability(int capability) {
  const auto mask = to_integer(system_property("/proc/self/status", ':', "CapEff"), 16);
  return (mask.value_or(0) >> capability & 1) != 0;
}

}  // namespace ridge::collect
