#include "collect/nvidia/progress.h"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "collect/nvidia/protocol.h"

namespace ridge::collect::nvidia {

std::jthread watch_progress(const fs::path& folder, std::function<void(const std::string&)> show) {
  return std::jthread([path = folder / protocol::kProgressFile,
                       show = std::move(show)](const std::stop_token& stop) {
    constexpr std::chrono::seconds kPause{2};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    uintmax_t shown = 0;
    while (!sleeper.wait_for(lock, stop, kPause, [&] { return stop.stop_requested(); })) {
      std::error_code is_absent;
      const uintmax_t counted = fs::file_size(path, is_absent);
      if (is_absent || std::exchange(shown, counted) == counted) continue;
      show(fmt::format("  counted {} so far", count_of(counted, "kernel shape")));
    }
  });
}

}  // namespace ridge::collect::nvidia
