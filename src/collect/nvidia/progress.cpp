#include "collect/nvidia/progress.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "collect/nvidia/protocol.h"

namespace ridge::collect::nvidia {

std::jthread watch_progress(const fs::path& folder, std::function<void(const std::string&)> show) {
  return std::jthread([path = folder / protocol::kProgressFile,
                       show = std::move(show)](const std::stop_token& stop) {
    constexpr std::chrono::seconds kPause{2};
    uintmax_t shown = 0;
    while (sleep_unless_stopped(kPause, stop)) {
      std::error_code is_absent;
      const uintmax_t counted = fs::file_size(path, is_absent);
      if (is_absent || std::exchange(shown, counted) == counted) continue;
      show(fmt::format("  counted {} so far", count_of(counted, "kernel shape")));
    }
  });
}

}  // namespace ridge::collect::nvidia
