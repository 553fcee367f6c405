#include "cupti/ticker.h"

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <utility>

namespace ridge::collect::nvidia {

void block_signals() {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::jthread start_ticker(std::chrono::milliseconds period, std::function<void()> tick) {
  return std::jthread([period, tick = std::move(tick)](const std::stop_token& stop) {
    block_signals();
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) tick();
  });
}

}  // namespace ridge::collect::nvidia
