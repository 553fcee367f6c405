#include "base/memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace ridge::inline base {
namespace {

constexpr uint64_t kUnlimited = std::numeric_limits<uint64_t>::max();

uint64_t machine_memory() {
  std::ifstream meminfo("/proc/meminfo");
  uint64_t kib = 0;
  for (std::string word; meminfo >> word;) {
    if (word == "MemAvailable:" && meminfo >> kib) return kib * 1024;
  }
  return kUnlimited;
}

/// Batch systems and containers set this, often on a parent group.
uint64_t control_group_limit() {
  uint64_t least = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
      uint64_t limit = 0;
      if (std::ifstream("/sys/fs/cgroup" + group.native() + "/memory.max") >> limit) {
        least = std::min(least, limit);
      }
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

uint64_t process_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : kUnlimited;
}

}  // namespace

uint64_t available_memory() {
  return std::min({machine_memory(), control_group_limit(), process_limit(RLIMIT_AS),
                   process_limit(RLIMIT_DATA)});
}

}  // namespace ridge::inline base
