#include "base/parallel.h"

#include <tbb/parallel_for.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>

#include "base/pipeline.h"

namespace ridge::inline base {

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  // Only one failure is kept. Once memory has run out, the runtime has room for only a few
  // exceptions, and aborts at the next.
  std::mutex mutex;
  std::exception_ptr failure;
  std::atomic<size_t> first_failed = count;
  tbb::parallel_for(size_t{0}, count, [&](size_t index) {
    if (index > first_failed) return;
    try {
      work(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void in_parallel(std::initializer_list<std::function<void()>> tasks) {
  parallel_for(tasks.size(), [&](size_t index) { std::data(tasks)[index](); });
}

void parallel_in_order(size_t count, const std::function<std::string(size_t)>& make,
                       const std::function<void(const std::string&)>& use) {
  size_t next = 0;
  run_pipeline([&] { return next < count ? std::optional(next++) : std::nullopt; }, make, use);
}

bool sleep_unless_stopped(std::chrono::milliseconds pause, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, pause,
                                                 [&] { return stop.stop_requested(); });
}

}  // namespace ridge::inline base
